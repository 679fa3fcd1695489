import { defineToolset } from '../../sdk/authoring.js';
import * as entities from './tools/entities.js';

export default defineToolset({
  id: 'entity-intel',
  summary: 'people and organizations across mail and documents',
  modules: [entities],
});
