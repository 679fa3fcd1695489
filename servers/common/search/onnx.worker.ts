import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Tokenizer } from '@huggingface/tokenizers';
import type { InferenceSession, Tensor } from 'onnxruntime-web';
import { messageOf, ToolError } from '../../../sdk/errors.js';
import type { WorkerJob } from '../../../sdk/workers.js';

/** What BERT-like models take. A tokenizer's configuration can lower it. */
const mostTokens = 512;

interface Request {
  readonly folder: string;
  readonly modelFile: string;
  readonly version: string;
  readonly texts: readonly string[];
}

interface LoadedModel {
  readonly session: InferenceSession;
  readonly tokenizer: Tokenizer;
  readonly maxTokens: number;
  readonly usesFirstToken: boolean;
}

let current: { version: string; model: Promise<LoadedModel> } | undefined;
/** A session runs one input at a time. */
let lastRun: Promise<unknown> = Promise.resolve();

export async function embed(request: Request, { signal }: WorkerJob): Promise<Float32Array[]> {
  try {
    if (current?.version !== request.version) current = { version: request.version, model: load(request) };
    const model = await current.model;
    const vectors: Float32Array[] = [];
    for (const text of request.texts) {
      signal.throwIfAborted();
      const run = lastRun.then(() => embedOne(model, text));
      lastRun = run.catch(() => {});
      vectors.push(await run);
    }
    return vectors;
  } catch (error) {
    signal.throwIfAborted();
    current = undefined;
    throw new ToolError(`Cannot run the model in ${request.folder}: ${messageOf(error)}`);
  }
}

async function load({ folder, modelFile }: Request): Promise<LoadedModel> {
  const [runtime, { Tokenizer }] = await Promise.all([import('onnxruntime-web'), import('@huggingface/tokenizers')]);
  const json = (name: string): Record<string, unknown> =>
    existsSync(join(folder, name)) ? JSON.parse(readFileSync(join(folder, name), 'utf8').trim()) : {};
  const configuration = json('tokenizer_config.json');
  return {
    tokenizer: new Tokenizer(json('tokenizer.json'), configuration),
    session: await runtime.InferenceSession.create(readFileSync(modelFile)),
    maxTokens: Math.min(mostTokens, Number(configuration.model_max_length) || mostTokens),
    usesFirstToken: json('1_Pooling/config.json').pooling_mode_cls_token === true,
  };
}

async function embedOne(
  { session, tokenizer, maxTokens, usesFirstToken }: LoadedModel,
  text: string,
): Promise<Float32Array> {
  const { Tensor } = await import('onnxruntime-web');
  const all: number[] = tokenizer.encode(text).ids;
  // The last token closes the sequence, so it stays.
  const ids = all.length > maxTokens ? [...all.slice(0, maxTokens - 1), ...all.slice(-1)] : all;
  const inputs: Record<string, readonly number[]> = {
    input_ids: ids,
    attention_mask: ids.map(() => 1),
    token_type_ids: ids.map(() => 0),
    position_ids: ids.map((_id, position) => position),
  };
  const feeds = session.inputNames.map((name) => {
    const values = inputs[name];
    if (!values) throw new Error(`it takes the input ${name}, which a text embedding model does not.`);
    return [name, new Tensor('int64', BigInt64Array.from(values, BigInt), [1, ids.length])];
  });
  const outputs = await session.run(Object.fromEntries(feeds));
  return pooled(outputs.sentence_embedding ?? outputs.last_hidden_state ?? Object.values(outputs)[0], usesFirstToken);
}

/** The output is a vector for the whole text, or one for each token. */
function pooled(output: Tensor | undefined, usesFirstToken: boolean): Float32Array {
  if (!(output?.data instanceof Float32Array)) throw new Error('its output is not in 32-bit floats.');
  const { data } = output;
  const width = output.dims.at(-1) ?? data.length;
  const rows = usesFirstToken ? 1 : data.length / width;
  return Float32Array.from({ length: width }, (_unused, column) => {
    let sum = 0;
    for (let row = 0; row < rows; row++) sum += data[row * width + column] ?? 0;
    return sum / rows;
  });
}
