import type { Context } from '../../../sdk/context.js';
import type { Files } from '../../../sdk/files.js';
import type { Screenshot } from './jobs.js';

const folder = 'browser';
const keptFiles = 50;

/** A caller's place in the browser, as this server last saw it. */
export interface Visit {
  readonly key: string;
  url?: string;
  snapshotPath?: string;
  /** Calls of one caller take turns. */
  queue: Promise<unknown>;
}

const newVisits = (): Map<string, Visit> => new Map();

/** Each caller and each of Gezel's own agents has its own. */
export function visitOf({ exec, call }: Pick<Context, 'exec' | 'call'>): Visit {
  const visits = exec.keep(newVisits);
  const key = JSON.stringify([call.project, call.caller, call.role, call.agent]);
  const visit = visits.get(key) ?? { key: `${key} ${crypto.randomUUID()}`, queue: Promise.resolve() };
  visits.set(key, visit);
  return visit;
}

/** Saves a snapshot or a screenshot under a name that sorts by time, and returns its artifact path. */
export async function saveCapture(artifacts: Files, name: string, content: Uint8Array): Promise<string> {
  const time = new Date().toISOString().replace(/[-:.Z]/g, '');
  const path = `${folder}/${time}-${crypto.randomUUID().slice(0, 4)}-${name}`;
  await artifacts.write(path, Buffer.from(content));
  // Another process may be removing the same ones.
  for (const old of (await captures(artifacts)).slice(0, -keptFiles)) await artifacts.remove(old).catch(() => {});
  return path;
}

export function saveScreenshot(artifacts: Files, { data, mediaType }: Screenshot): Promise<string> {
  return saveCapture(artifacts, mediaType === 'image/png' ? 'screenshot.png' : 'screenshot.jpg', data);
}

export async function newestSnapshot(artifacts: Files): Promise<string | undefined> {
  if (!(await artifacts.stat(folder))) return undefined;
  return (await captures(artifacts)).findLast((path) => path.endsWith('.yaml'));
}

async function captures(artifacts: Files): Promise<string[]> {
  const { entries } = await artifacts.list(folder, { includeIgnored: true });
  return entries.flatMap(({ name }) => (/^\d{8}T\d{9}-[\da-f]{4}-/.test(name) ? `${folder}/${name}` : [])).sort();
}
