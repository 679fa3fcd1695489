import type { Gilde } from '../../sdk/gilde.js';
import { roleIdOf } from '../roles.js';
import { templates } from './templates.js';

export const gilde: Gilde = {
  templates,
  roleIdOf,
  craftbooks: async () => Object.values(await import('./craftbooks/index.js')),
};
