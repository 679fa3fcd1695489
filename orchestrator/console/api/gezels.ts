import { gilde } from '../../../registry/gilde/gilde.js';
import { Crew, type Gezel } from '../../../servers/common/crew/crew.js';
import type { Services } from '../../pipeline/services.js';

export function gezelsOf(services: Services): Gezel[] {
  return new Crew({ databases: { records: (spec) => services.store().recordsOf(spec) }, gilde }).list();
}
