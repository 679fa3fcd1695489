import type { Finding } from '../cli/doctor-checks.js';
import { probedWall } from '../host/sandbox/os-wall.js';

/** For `gezel doctor`. */
export async function checkSandbox(): Promise<Finding[]> {
  const wall = await probedWall();
  if (wall.kind !== 'none') return [{ status: 'ok', detail: `scripts run in Node, inside ${wall.kind}` }];
  const detail = `No OS sandbox: SDK scripts run in QuickJS, and other Node code is refused. ${wall.advice}`;
  return [{ status: 'note', detail }];
}
