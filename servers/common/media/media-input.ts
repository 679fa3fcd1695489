import { createHash } from 'node:crypto';
import { isAbsolute } from 'node:path';
import * as z from 'zod';
import {
  type Context,
  type Effect,
  formatBytes,
  ifAllowed,
  maxFileBytes,
  read,
  readState,
  ToolError,
  workspacePath,
} from '../../../sdk/authoring.js';
import { artifactPath } from '../artifact-path.js';

export const mediaArgument = z
  .strictObject({
    artifactPath: workspacePath.optional(),
    path: workspacePath.optional().describe('A workspace file'),
    data: z.string().min(1).optional().describe('Base64'),
    mimeType: z.string().optional().describe('Not needed: the content tells the format'),
  })
  .refine(
    ({ artifactPath, path, data }) => [artifactPath, path, data].filter(Boolean).length === 1,
    'give exactly one of artifactPath, path and data',
  );

export type Media = z.output<typeof mediaArgument>;

export interface MediaFile {
  /** What messages call it. */
  readonly name: string;
  readonly bytes: Uint8Array;
}

export function mediaEffects({ artifactPath, path }: Media): Effect[] {
  if (artifactPath) return [readState('artifacts')];
  return path ? [read(path)] : [];
}

export function nameOfMedia({ artifactPath, path }: Media): string {
  return artifactPath ?? path ?? 'The inline data';
}

export async function readMedia(media: Media, { fs, artifacts }: Context): Promise<MediaFile> {
  const name = nameOfMedia(media);
  if (media.artifactPath) return { name, bytes: await artifacts.read(artifactPath(media.artifactPath)) };
  return { name, bytes: media.path ? await fs.read(media.path) : decodeBase64(media.data ?? '') };
}

/** For a plan, so that an approval covers the files only as they are now. */
export async function hashMedia(inputs: readonly Media[], context: Context): Promise<Record<string, string>> {
  const hashes: Record<string, string> = {};
  for (const [index, media] of inputs.entries()) {
    const { bytes } = await readMedia(media, context);
    hashes[index] = createHash('sha256').update(bytes).digest('hex');
  }
  return hashes;
}

export type Place = 'workspace' | 'artifacts';

/** A path that may be the workspace's or an artifact's, unless `artifact` says which. */
export interface LoosePath {
  readonly path: string;
  readonly artifact?: boolean;
}

export const loosePathFields = {
  path: workspacePath.describe('In the workspace or the artifacts'),
  artifact: z.boolean().optional().describe('Which of the two, where both have that path'),
};

export function loosePathEffects({ path, artifact }: LoosePath): Effect[] {
  if (artifact === undefined) return [readState('artifacts'), ifAllowed(read(path))];
  return [artifact ? readState('artifacts') : read(path)];
}

/** Where both places have the file, or neither, `preferred` decides. */
export async function readLoosePath(loose: LoosePath, preferred: Place, context: Context): Promise<MediaFile> {
  const isArtifact = loose.artifact ?? (await meansArtifact(loose.path, preferred, context));
  return readMedia(isArtifact ? { artifactPath: loose.path } : { path: loose.path }, context);
}

async function meansArtifact(path: string, preferred: Place, { fs, artifacts }: Context): Promise<boolean> {
  if (isAbsolute(path)) return false;
  const inArtifacts = (await artifacts.stat(artifactPath(path))) !== undefined;
  if (inArtifacts && preferred === 'artifacts') return true;
  if (await fs.stat(path)) return false;
  return inArtifacts || preferred === 'artifacts';
}

/** Also takes a `data:` URL. */
export function decodeBase64(text: string): Buffer {
  if (text.length > maxFileBytes * 1.4)
    throw new ToolError(`The inline data is larger than ${formatBytes(maxFileBytes)}.`, 'invalid');
  const digits = text.replace(/^data:[^,]{0,200},/, '');
  if (/[^\w+/=\s-]/.test(digits))
    throw new ToolError('The inline data is not base64. To name a file, use path or artifactPath.', 'invalid');
  return Buffer.from(digits, 'base64');
}
