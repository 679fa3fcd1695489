import { existsSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { ToolError } from '../../../sdk/errors.js';
import { defineWorker } from '../../../sdk/workers.js';
import type { Installation } from '../../config/installation.js';
import type { OnnxModel } from './model-choice.js';

const packages = ['onnxruntime-web', '@huggingface/tokenizers'];
const modelFiles = ['model.onnx', 'onnx/model.onnx', 'model_quantized.onnx', 'onnx/model_quantized.onnx'];

export const onnxWorker = defineWorker<typeof import('../../../servers/common/search/onnx.worker.js')>({
  name: 'onnx',
  idleMs: 5 * 60_000,
});

export interface OnnxFiles {
  readonly folder: string;
  readonly modelFile: string;
  readonly version: string;
}

/** Throws, naming what is missing, unless the model can be loaded. */
export function onnxFilesOf({ name, folder }: OnnxModel, installation: Installation): OnnxFiles {
  if (!packages.every((needed) => installation.hasPackage(needed))) {
    const root = join(installation.distFolder, '..');
    throw new ToolError(
      `${name} needs two opt-in packages. In ${root}, run: npm install --no-save ${packages.join(' ')}`,
    );
  }
  const modelFile = modelFiles.map((file) => join(folder, file)).find((path) => existsSync(path));
  if (!modelFile || !existsSync(join(folder, 'tokenizer.json'))) {
    const lacking = modelFile ? 'tokenizer.json' : 'model.onnx';
    throw new ToolError(`${folder} holds no ${lacking}. Point models.embedding at an exported embedding model.`);
  }
  const { size, mtimeMs } = statSync(modelFile);
  return { folder, modelFile, version: `${modelFile} ${size} ${mtimeMs}` };
}
