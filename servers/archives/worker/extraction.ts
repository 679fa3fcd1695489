import { createHash } from 'node:crypto';
import { closeSync, futimesSync, openSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ToolError } from '../../../sdk/errors.js';
import type { TreeEntry } from '../../../sdk/files.js';
import type { WorkerJob } from '../../../sdk/workers.js';
import type { Extraction, ExtractRequest } from '../archive.js';
import type { Header, Member } from './member.js';
import { Names } from './names.js';
import { withArchive } from './open-archive.js';
import { type Chosen, requireWithinLimits, type Selection, select } from './selection.js';

/** In an archive of which only a part is wanted. */
const mostEntriesSearched = 1_000_000;
const progressEveryMs = 500;

interface Survey extends Selection, Pick<Extraction, 'stamp' | 'guessedEncoding'> {}

/** The last one is kept: a call is planned and then run, and a compressed tar is slow to go through. */
const lastSurvey = new Map<string, Survey>();

/** What an extraction would write, found from the headers alone. Its files have no hashes yet. */
export async function surveyExtraction(request: ExtractRequest, job: WorkerJob): Promise<Extraction> {
  return extractionOf(await survey(request, job), new Map());
}

/** Unpacks each wanted file into the staging folder, under its position in the archive. */
export async function stageExtraction(
  { stagingFolder, ...request }: ExtractRequest & { readonly stagingFolder: string },
  job: WorkerJob,
): Promise<Extraction> {
  const surveyed = await survey(request, job);
  const wanted = new Set(
    surveyed.chosen.filter(({ entry }) => entry.kind === 'file').map(({ contentAt }) => contentAt),
  );
  const hashes = new Map<number, string>();
  await withArchive(request, job.signal, async ({ members }, stamp) => {
    if (stamp !== surveyed.stamp) throw new ToolError(`${request.path} changed while it was read. Try again.`);
    let position = 0;
    let reportedAt = Date.now();
    for await (const member of members) {
      if (wanted.has(position))
        hashes.set(position, await stage(member, join(stagingFolder, String(position)), job.signal));
      position++;
      if (hashes.size === wanted.size) break;
      if (Date.now() - reportedAt < progressEveryMs) continue;
      job.progress(`Unpacking ${request.path}`, hashes.size, wanted.size);
      reportedAt = Date.now();
    }
  });
  return extractionOf(surveyed, hashes);
}

function survey(request: ExtractRequest, { signal }: WorkerJob): Promise<Survey> {
  return withArchive(request, signal, async ({ format, members }, stamp) => {
    const key = JSON.stringify([request, stamp]);
    const known = lastSurvey.get(key);
    if (known) return known;
    const names = new Names(format);
    const headers: Header[] = [];
    let bytes = 0;
    for await (const { header } of members) {
      names.observe(header);
      headers.push(header);
      bytes += header.size;
      // A tar states each size before the content, so a bomb is refused without being unpacked.
      if (!request.only) requireWithinLimits(request, headers.length - 1, bytes);
      if (headers.length > mostEntriesSearched)
        throw new ToolError(`${request.path} has more than ${mostEntriesSearched} entries, too many to search.`);
    }
    await names.settle(request.encoding);
    const selection = select(
      headers.map((header) => names.entryOf(header)),
      request,
    );
    const surveyed = { ...selection, stamp, guessedEncoding: names.guessedEncoding };
    lastSurvey.clear();
    lastSurvey.set(key, surveyed);
    return surveyed;
  });
}

/** Of the mode, only whether the file can be run is kept. Returns the content's hash. */
async function stage({ header, content }: Member, path: string, signal: AbortSignal): Promise<string> {
  const hash = createHash('sha256');
  const descriptor = openSync(path, 'wx', header.isExecutable ? 0o777 : 0o666);
  try {
    for await (const chunk of content()) {
      signal.throwIfAborted();
      hash.update(chunk);
      writeFileSync(descriptor, chunk);
    }
    const { modified } = header;
    if (modified && modified.getTime() > 0 && modified.getTime() < Date.now())
      futimesSync(descriptor, modified, modified);
  } finally {
    closeSync(descriptor);
  }
  return hash.digest('hex');
}

function extractionOf({ chosen, ...summary }: Survey, hashes: ReadonlyMap<number, string>): Extraction {
  const toTreeEntry = ({ entry: { kind, target = '' }, path, contentAt }: Chosen): TreeEntry => {
    if (kind === 'dir') return { kind, path };
    if (kind === 'link') return { kind, path, target };
    return { kind: 'file', path, staged: String(contentAt), hash: hashes.get(contentAt) ?? '' };
  };
  return { ...summary, tree: chosen.map(toTreeEntry) };
}
