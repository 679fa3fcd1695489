import { type Context, type Files, ToolError } from '../../../../sdk/authoring.js';
import type { WorkspaceLike } from '../../../../sdk/script/checks/index.js';
import { decodeText, detectCharset } from '../../text/charset.js';

const listingTimeoutMs = 60_000;

/** It fails a check, where other errors keep the gate from running. The code is the one that scripts get. */
export class NotText extends Error {
  readonly code = 'UNREADABLE';
}

export function filesOf(context: Pick<Context, 'fs' | 'artifacts'>, isArtifact: boolean | undefined): Files {
  return isArtifact ? context.artifacts : context.fs;
}

/** A folder as the script SDK's checks take it. */
export function folderOf(files: Files): WorkspaceLike {
  const size = async (file: string): Promise<number | null> => {
    const info = await files.stat(file);
    return info?.kind === 'file' ? info.size : null;
  };
  const readBytes = async (file: string): Promise<Buffer | null> =>
    (await size(file)) === null ? null : files.read(file);
  return {
    size,
    readBytes,
    async read(file) {
      const bytes = await readBytes(file);
      if (bytes === null) return null;
      if (!(await detectCharset(bytes))) throw new NotText(`${file} is a binary file. It has to be text.`);
      return (await decodeText(bytes, file)).text;
    },
    async list() {
      const exclude = ['node_modules', '.venv'];
      const { paths, timedOut } = await files.find({
        path: '.',
        includeIgnored: true,
        exclude,
        timeoutMs: listingTimeoutMs,
      });
      if (timedOut) throw new ToolError('Listing the workspace takes too long.');
      return [...paths];
    },
  };
}
