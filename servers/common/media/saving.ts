import { randomBytes } from 'node:crypto';
import { type Context, cut, type Effect, messageOf, state, ToolError, write } from '../../../sdk/authoring.js';

/** A name that no earlier result has, such as `a-red-fox-3f9a1c07`. */
export function freshName(about: string): string {
  const words =
    cut(about, 40)
      .toLowerCase()
      .match(/[\p{L}\p{N}]+/gu) ?? [];
  return [...words, randomBytes(4).toString('hex')].join('-');
}

export function savingEffects(saveAs: string | undefined): Effect[] {
  return [state('artifacts'), ...(saveAs ? [write(saveAs)] : [])];
}

/** A line for a preview. It refuses a target that cannot be written before any work is paid for. */
export async function planSaveAs(saveAs: string | undefined, { fs }: Context): Promise<string[]> {
  if (!saveAs) return [];
  const existing = await fs.stat(saveAs);
  if (existing && existing.kind !== 'file')
    throw new ToolError(`${saveAs} is there already, and is no file. Choose another saveAs.`, 'invalid');
  return [`Save it as ${saveAs}${existing ? ', replacing that file' : ''}.`];
}

/** Keeps a result as an artifact, and in the workspace if `saveAs` asks for it. Returns a sentence that says where. */
export async function saveResult(
  { artifacts, fs }: Context,
  path: string,
  bytes: Uint8Array,
  saveAs?: string,
): Promise<string> {
  const content = Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength);
  await artifacts.write(path, content);
  if (!saveAs) return `Saved as the artifact ${path}.`;
  try {
    await fs.write(saveAs, content);
  } catch (error) {
    throw new ToolError(
      `The result is kept as the artifact ${path}, but ${saveAs} was not written. ${messageOf(error)}`,
    );
  }
  return `Saved as the artifact ${path}, and as ${saveAs} in the workspace.`;
}
