import { posix } from 'node:path';
import * as z from 'zod';
import type { Context } from '../../../sdk/context.js';
import { type Effect, look, onEntry, read, readState, state, write } from '../../../sdk/effects.js';
import { ToolError } from '../../../sdk/errors.js';
import type { Files } from '../../../sdk/files.js';
import { workspacePath } from '../../../sdk/schemas.js';
import type { FsEntry, FsStat } from '../../../sdk/script/api.js';
import { decodeText, detectCharset } from '../../../servers/common/text/charset.js';
import { dependencyFolders } from '../../host/files/ignores.js';
import { type HostCall, type HostCalls, ownCall } from './host-call.js';

const onePath = z.object({ path: workspacePath });
const folderPath = z
  .string()
  .max(4096)
  .default('.')
  .transform((path) => path || '.');

interface Place {
  readonly name: 'workspace' | 'artifacts' | 'documents';
  /** The public tools that do the same. */
  readonly like: Readonly<Record<'read' | 'list' | 'write' | 'remove', string>>;
  files(context: Context): Files;
  looking(path: string): Effect;
  reading(path: string): Effect;
  changing(path: string): Effect;
}

const workspace: Place = {
  name: 'workspace',
  like: { read: 'read_file', list: 'list_dir', write: 'write_file', remove: 'delete_path' },
  files: ({ fs }) => fs,
  looking: look,
  reading: read,
  changing: write,
};

function records(name: 'artifacts' | 'documents', files: Place['files']): Place {
  const one = name.slice(0, -1);
  const like = { read: `read_${one}`, list: `list_${name}`, write: `write_${one}`, remove: `delete_${one}` };
  return {
    name,
    like,
    files,
    looking: () => readState(name),
    reading: () => readState(name),
    changing: () => state(name),
  };
}

const artifacts = records('artifacts', (context) => context.artifacts);
const documents = records('documents', ({ folders }) => folders.ofHome('documents'));

function reading(place: Place, decode = textOf): HostCall {
  return ownCall({
    requires: [`${place.name}.read`],
    returns: 'text',
    like: place.like.read,
    tool: {
      input: onePath,
      effects: ({ path }) => [place.reading(path)],
      run: async ({ path }, context) => decode(await place.files(context).read(path), path),
    },
  });
}

function listing(place: Place): HostCall {
  return ownCall({
    requires: [`${place.name}.read`],
    returns: 'json',
    like: place.like.list,
    tool: {
      input: z.object({ path: folderPath, recursive: z.boolean().default(false) }),
      effects: ({ path }) => [place.looking(path)],
      async run({ path, recursive }, context) {
        const files = place.files(context);
        const isEmptyPrefix = place !== workspace && !(await files.stat(path));
        return isEmptyPrefix ? [] : entriesOf(files, path, recursive);
      },
    },
  });
}

function changing(place: Place): Pick<HostCall, 'requires' | 'returns' | 'whenDenied'> {
  const whenDenied = place === workspace ? 'workspace-write-denied' : undefined;
  return { requires: [`${place.name}.write`], returns: 'nothing', whenDenied };
}

function writing(place: Place): HostCall {
  return ownCall({
    ...changing(place),
    like: place.like.write,
    tool: {
      input: onePath.extend({ content: z.string(), isBytes: z.boolean().optional() }),
      effects: ({ path }) => [place.changing(path)],
      run: ({ path, content, isBytes }, context) =>
        place.files(context).edit([path], async (draft) => {
          const previous = !isBytes && draft.exists(path) ? await draft.read(path) : undefined;
          const old = previous && (await detectCharset(previous)) ? await decodeText(previous, path) : undefined;
          draft.write(path, old ? old.encode(content) : Buffer.from(content, isBytes ? 'latin1' : 'utf8'));
          return `Wrote ${path}`;
        }),
    },
  });
}

function removing(place: Place): HostCall {
  return ownCall({
    ...changing(place),
    like: place.like.remove,
    tool: {
      input: onePath,
      effects: ({ path }) => [onEntry(place.changing(path))],
      async run({ path }, context) {
        try {
          await place.files(context).remove(path, { recursive: true });
        } catch (error) {
          if (!(error instanceof ToolError && error.code === 'not-found')) throw error;
        }
        return `Removed ${path}`;
      },
    },
  });
}

/** With `access` as `read`, it leaves out the files that the user would be asked about. */
export function listingAll(access: 'look' | 'read'): HostCall {
  return ownCall({
    requires: ['workspace.read'],
    returns: 'json',
    like: 'find_files',
    tool: {
      input: z.object({}),
      effects: () => [look('.')],
      async run(_args, { fs }) {
        const query = { path: '.', includeIgnored: true, exclude: dependencyFolders, timeoutMs: 100_000 };
        const { paths, timedOut } = await fs.find(query);
        if (timedOut) throw new ToolError('Listing the workspace takes too long. Use gezel.fs.list on its folders.');
        return access === 'look' ? paths : paths.filter((path) => fs.shows(path));
      },
    },
  });
}

export const fileCalls: HostCalls = {
  'fs.read': reading(workspace),
  // One character a byte, so that a credential in the file is still masked.
  'fs.readBytes': reading(workspace, async (content) => content.toString('latin1')),
  'fs.list': listing(workspace),
  'fs.listAll': listingAll('look'),
  'fs.stat': ownCall({
    requires: ['workspace.read'],
    returns: 'json',
    like: 'stat',
    tool: { input: onePath, effects: ({ path }) => [look(path)], run: ({ path }, { fs }) => statOf(fs, path) },
  }),
  'fs.write': writing(workspace),
  'fs.rm': removing(workspace),
  'fs.mkdir': ownCall({
    ...changing(workspace),
    like: 'make_dir',
    tool: {
      input: onePath,
      effects: ({ path }) => [write(path)],
      run: async ({ path }, { fs }) => ((await fs.mkdir(path)) ? `Created ${path}` : `${path} already exists`),
    },
  }),
  'fs.rename': ownCall({
    ...changing(workspace),
    like: 'rename',
    tool: {
      input: z.object({ from: workspacePath, to: workspacePath }),
      effects: ({ from, to }) => [onEntry(write(from)), onEntry(write(to))],
      async run({ from, to }, { fs }) {
        await fs.move(from, to, { overwrite: (await fs.stat(to))?.kind !== 'dir' });
        return `Moved ${from} to ${to}`;
      },
    },
  }),
  'artifacts.read': reading(artifacts),
  'artifacts.list': listing(artifacts),
  'artifacts.write': writing(artifacts),
  'artifacts.delete': removing(artifacts),
  'documents.read': reading(documents),
  'documents.list': listing(documents),
  'documents.write': writing(documents),
  'documents.delete': removing(documents),
};

async function textOf(content: Buffer, path: string): Promise<string> {
  if (!(await detectCharset(content))) throw new ToolError(`${path} is not text. gezel.fs.readBytes reads any file.`);
  return (await decodeText(content, path)).text;
}

async function statOf(files: Files, path: string): Promise<FsStat> {
  const info = await files.stat(path);
  if (!info) return { kind: 'missing', isFile: false, isDirectory: false, size: 0, modified: '' };
  const isDirectory = info.kind === 'dir';
  const modified = info.modified.toISOString();
  return {
    kind: isDirectory ? 'dir' : 'file',
    isFile: info.kind === 'file',
    isDirectory,
    size: info.size,
    modified,
    mtime: modified,
  };
}

async function entriesOf(files: Files, folder: string, recursive: boolean): Promise<FsEntry[]> {
  const found: FsEntry[] = [];
  for (const { name, kind } of (await files.list(folder, { includeIgnored: true })).entries) {
    const path = posix.join(folder, name);
    if (!files.shows(path, 'look')) continue;
    const { isDirectory, size, modified } = await statOf(files, path);
    found.push({ name, path, isDirectory, size, modified });
    if (recursive && kind === 'dir') for (const entry of await entriesOf(files, path, true)) found.push(entry);
  }
  return found;
}
