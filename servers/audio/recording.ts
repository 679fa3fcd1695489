import { join } from 'node:path';
import { type Context, ToolError } from '../../sdk/authoring.js';
import type { MediaFile } from '../common/media/media-input.js';
import type { Recording } from './audio.worker.js';
import { containerOf } from './containers.js';
import { audioWorker, findProgram, inScratch, maxSeconds, runProgram } from './programs.js';

/** What every local engine was trained on. */
const rate = 16_000;

/** Any audio as the local engines take it. Plain WAV needs no other program; the rest needs ffmpeg. */
export async function recordingOf(file: MediaFile, context: Context): Promise<Recording> {
  const { workers } = context;
  const fromWav = (wav: Uint8Array): Promise<Recording | undefined> =>
    workers.run(audioWorker, 'joinWavs', { wavs: [wav], rate });
  const recording = (await fromWav(file.bytes)) ?? (await fromWav(await convert(file, context)));
  if (!recording?.seconds) throw new ToolError(`${file.name} holds no sound.`, 'invalid');
  return recording;
}

async function convert(file: MediaFile, context: Context): Promise<Uint8Array> {
  const { demuxer } = containerOf(file);
  const program = await findProgram(
    context,
    ['ffmpeg'],
    `${file.name} is not plain PCM WAV, and converting it needs that program.`,
  );
  return inScratch(context, { input: file.bytes }, async (cwd) => {
    const input = ['-protocol_whitelist', 'file', '-f', demuxer, '-i', 'input'];
    const output = ['-vn', '-t', String(maxSeconds + 1), '-ac', '1', '-ar', String(rate), 'output.wav'];
    await runProgram(context, `Reading ${file.name} with ffmpeg`, {
      program,
      cwd,
      args: ['-nostdin', '-v', 'error', ...input, ...output],
    });
    return context.workers.run(audioWorker, 'readScratch', join(cwd, 'output.wav'));
  });
}
