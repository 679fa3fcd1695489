import { readdirSync } from 'node:fs';
import { availableParallelism } from 'node:os';
import { basename, join } from 'node:path';
import { messageOf, ToolError, type WorkerJob } from '../../../sdk/authoring.js';
import { optIn } from '../../common/media/worker/opt-in.js';
import { splitAtPauses } from './signal.js';
import type { Sound } from './wav.js';

/** A Whisper model hears only the first 30 s of what it is given. */
const pieceSeconds = 28;

interface Stream {
  acceptWaveform(wave: { sampleRate: number; samples: Float32Array }): void;
}

interface Recognizer {
  createStream(): Stream;
  decodeAsync(stream: Stream): Promise<{ text: string }>;
}

interface Sherpa {
  readonly OfflineRecognizer: { createAsync(config: object): Promise<Recognizer> };
}

export async function recognize(
  sound: Sound,
  folder: string,
  language: string | undefined,
  job: WorkerJob,
): Promise<string> {
  const [{ OfflineRecognizer }] = optIn<[Sherpa]>('sherpa-onnx', ['sherpa-onnx-node']);
  const modelConfig = { ...modelConfigOf(folder, language), numThreads: Math.min(4, availableParallelism()) };
  const recognizer = await OfflineRecognizer.createAsync({
    featConfig: { sampleRate: sound.rate, featureDim: 80 },
    modelConfig,
  }).catch((error) => {
    throw new ToolError(`sherpa-onnx cannot load ${folder}: ${messageOf(error)}`);
  });
  const pieces = splitAtPauses(sound, pieceSeconds);
  const texts: string[] = [];
  for (const [index, samples] of pieces.entries()) {
    job.signal.throwIfAborted();
    job.progress('Transcribing', index, pieces.length);
    const stream = recognizer.createStream();
    stream.acceptWaveform({ sampleRate: sound.rate, samples: samples.slice() });
    texts.push((await recognizer.decodeAsync(stream)).text.trim());
  }
  return texts.filter(Boolean).join('\n');
}

/** The family of a model shows in its files, or for a single file in its folder's name, as sherpa-onnx publishes them. */
export function modelConfigOf(folder: string, language = ''): object {
  const names = readdirSync(folder).sort();
  const find = (pattern: RegExp): string | undefined => {
    const matching = names.filter((name) => pattern.test(name));
    const name = matching.find((candidate) => candidate.includes('int8')) ?? matching[0];
    return name && join(folder, name);
  };
  const part = (word: string): string | undefined => find(new RegExp(`(^|-)${word}\\b.*\\.onnx$`));
  const tokens = find(/tokens\.txt$/);
  const [encoder, decoder, joiner, preprocessor, model] = ['encoder', 'decoder', 'joiner', 'preprocess', 'model'].map(
    part,
  );
  const name = basename(folder);
  if (/(?<!non-)streaming/i.test(name))
    throw new ToolError(`${name} is a streaming model. Use one for whole recordings, such as Whisper or Parakeet.`);
  if (encoder && decoder && joiner) return { tokens, transducer: { encoder, decoder, joiner } };
  if (encoder && decoder) return { tokens, whisper: { encoder, decoder, language, task: 'transcribe' } };
  if (preprocessor)
    return {
      tokens,
      moonshine: {
        preprocessor,
        encoder: part('encode'),
        uncachedDecoder: part('uncached_decode'),
        cachedDecoder: part('cached_decode'),
      },
    };
  if (model && /sense-?voice/i.test(name))
    return { tokens, senseVoice: { model, language, useInverseTextNormalization: 1 } };
  if (model && /paraformer/i.test(name)) return { tokens, paraformer: { model } };
  if (model && /nemo/i.test(name)) return { tokens, nemoCtc: { model } };
  throw new ToolError(
    `${folder} is no Whisper, transducer, Moonshine, SenseVoice, Paraformer or NeMo CTC model. Keep the folder's name and files as published.`,
  );
}
