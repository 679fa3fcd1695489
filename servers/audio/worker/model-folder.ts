import { readdirSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { basename, join } from 'node:path';
import { ToolError } from '../../../sdk/authoring.js';

const setting = 'audio.transcription.modelFolder';

export interface ModelChoice {
  readonly modelFolder?: string;
  /** It only picks among what the folder holds, since a caller may name it. */
  readonly model?: string;
}

export function expandHome(path: string): string {
  return path.replace(/^~(?=[\\/])/, homedir);
}

/** The path of a `ggml-NAME.bin`. */
export function whisperModel({ modelFolder, model }: ModelChoice): string {
  const { folder, names } = listed(modelFolder);
  const models = names.filter((name) => name.endsWith('.bin') && !/silero|for-tests/.test(name));
  if (models.length === 0)
    throw new ToolError(`${folder} holds no whisper.cpp model, such as ggml-base.bin. Check ${setting}.`);
  return join(
    folder,
    pick(models, model, (name) => name.replace(/^ggml-|\.bin$/g, '')),
  );
}

/** The folder that holds a model's tokens. */
export function sherpaFolder({ modelFolder, model }: ModelChoice): string {
  const { folder, names } = listed(modelFolder);
  const isModel = (path: string): boolean =>
    isFolder(path) && readdirSync(path).some((name) => name.endsWith('tokens.txt'));
  const short = (name: string): string => name.replace(/^sherpa-onnx-/, '');
  if (isModel(folder)) return join(folder, '..', pick([basename(folder)], model, short));
  const models = names.filter((name) => isModel(join(folder, name)));
  if (models.length === 0)
    throw new ToolError(`${folder} holds no sherpa-onnx model, which has a tokens.txt. Check ${setting}.`);
  return join(folder, pick(models, model, short));
}

function listed(modelFolder: string | undefined): { folder: string; names: string[] } {
  if (!modelFolder)
    throw new ToolError(`Set ${setting} in settings.json to the folder of your model. Gezel downloads none.`);
  const folder = expandHome(modelFolder);
  if (!isFolder(folder)) throw new ToolError(`${folder} is no folder. Check ${setting}.`);
  return { folder, names: readdirSync(folder).sort() };
}

function isFolder(path: string): boolean {
  return statSync(path, { throwIfNoEntry: false })?.isDirectory() === true;
}

function pick(names: readonly string[], wanted: string | undefined, short: (name: string) => string): string {
  const [found, ...others] = names.filter((name) => wanted === undefined || wanted === name || wanted === short(name));
  if (found && others.length === 0) return found;
  const cause = wanted === undefined ? 'The folder holds several models' : `The folder holds no model ${wanted}`;
  throw new ToolError(
    `${cause}. As model, or as audio.transcription.model, name one of: ${names.map(short).join(', ')}.`,
    'invalid',
  );
}
