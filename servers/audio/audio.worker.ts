import { mkdtemp, readFile, rm, writeFile } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { ToolError, type WorkerJob } from '../../sdk/authoring.js';
import { maxSeconds } from './programs.js';
import { type ModelChoice, sherpaFolder } from './worker/model-folder.js';
import { recognize } from './worker/sherpa.js';
import { resample, splitAtPauses } from './worker/signal.js';
import { decodeWav, encodeWav, type Sound } from './worker/wav.js';

export { expandHome, whisperModel } from './worker/model-folder.js';

export interface Recording {
  /** 16-bit PCM in one channel. */
  readonly wav: Uint8Array;
  readonly seconds: number;
}

/** The speech programs read and write only files. */
export async function makeScratch(files: Readonly<Record<string, Uint8Array>>): Promise<string> {
  const folder = await mkdtemp(join(tmpdir(), 'gezel-audio-'));
  for (const [name, bytes] of Object.entries(files)) await writeFile(join(folder, name), bytes);
  return folder;
}

export function removeScratch(folder: string): Promise<void> {
  return rm(folder, { recursive: true, force: true, maxRetries: 3 });
}

/** Empty where a program wrote nothing. */
export function readScratch(path: string): Promise<Uint8Array> {
  return readFile(path).catch(() => new Uint8Array());
}

/** Makes one recording of WAV files, at `rate` or else at that of the first. Nothing if one of them is not plain WAV. */
export function joinWavs({ wavs, rate }: { wavs: readonly Uint8Array[]; rate?: number }): Recording | undefined {
  const sounds = wavs.flatMap((wav) => decodeWav(wav) ?? []);
  const [first] = sounds;
  if (!first || sounds.length < wavs.length) return undefined;
  if (first.samples.length / first.rate > maxSeconds)
    throw new ToolError('The recording is longer than two hours. Split it.', 'invalid');
  const joined = concatenate(sounds, rate ?? first.rate);
  return { wav: encodeWav(joined), seconds: joined.samples.length / joined.rate };
}

function concatenate(sounds: readonly Sound[], rate: number): Sound {
  const parts = sounds.map((sound) => resample(sound, rate).samples);
  const samples = new Float32Array(parts.reduce((length, part) => length + part.length, 0));
  let at = 0;
  for (const part of parts) {
    samples.set(part, at);
    at += part.length;
  }
  return { rate, samples };
}

/** The start and end, in hundredths of a second, of pieces of at most 20 s. Silent ones are left out. */
export function utterancesIn(wav: Uint8Array): [start: number, end: number][] {
  const sound = soundIn(wav);
  const timeAt = (sample: number): number => Math.floor((sample * 100) / sound.rate);
  let end = 0;
  return splitAtPauses(sound, 20).flatMap((piece): [number, number][] => {
    end += piece.length;
    return piece.some((sample) => Math.abs(sample) > 0.001) ? [[timeAt(end - piece.length), timeAt(end)]] : [];
  });
}

export function transcribeWithSherpa(
  { wav, language, ...choice }: ModelChoice & { wav: Uint8Array; language?: string },
  job: WorkerJob,
): Promise<string> {
  return recognize(soundIn(wav), sherpaFolder(choice), language, job);
}

function soundIn(wav: Uint8Array): Sound {
  const sound = decodeWav(wav);
  if (!sound) throw new ToolError('The recording is not plain WAV.');
  return sound;
}
