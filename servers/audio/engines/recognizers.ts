import { join } from 'node:path';
import { type Context, ToolError } from '../../../sdk/authoring.js';
import type { MediaFile } from '../../common/media/media-input.js';
import type { TranscriptionSettings } from '../audio.settings.js';
import { audioWorker, findProgram, inScratch, programFailure, runProgram } from '../programs.js';
import { recordingOf } from '../recording.js';

export const pocketsphinxProgram = 'pocketsphinx_batch';
export const pocketsphinxFix =
  'Install the packages pocketsphinx and pocketsphinx-en-us, or set a better engine as audio.transcription in settings.json.';

interface Hearing extends TranscriptionSettings {
  /** Without a region, as `nl`. */
  readonly language?: string;
}

export async function transcribeLocally(file: MediaFile, hearing: Hearing, context: Context): Promise<string> {
  if (hearing.type === 'whisper.cpp') return withWhisper(file, hearing, context);
  if (hearing.type === 'pocketsphinx') return withPocketsphinx(file, hearing, context);
  const { modelFolder, model, language } = hearing;
  const { wav } = await recordingOf(file, context);
  // A bad model can end the process, which then takes no other job with it.
  return context.workers
    .run(audioWorker, 'transcribeWithSherpa', { wav, modelFolder, model, language }, { instance: 'sherpa-onnx' })
    .catch((error) => {
      const isCrash = error instanceof ToolError && error.message.startsWith('The audio process');
      throw isCrash
        ? new ToolError(`sherpa-onnx stopped, probably at a damaged model in ${modelFolder}. ${error.message}`)
        : error;
    });
}

async function withWhisper(
  file: MediaFile,
  { modelFolder, model, language = 'auto', ...hearing }: Hearing,
  context: Context,
): Promise<string> {
  const { workers } = context;
  const names = hearing.program
    ? [await workers.run(audioWorker, 'expandHome', hearing.program)]
    : ['whisper-cli', 'whisper-cpp'];
  const program = await findProgram(
    context,
    names,
    'Install whisper.cpp, or set audio.transcription.program to its whisper-cli, outside the workspace.',
  );
  const modelFile = await workers.run(audioWorker, 'whisperModel', { modelFolder, model });
  const args = ['--model', modelFile, '--language', language, '--no-prints', '--print-progress', '--file', 'input.wav'];
  const onOutput = (text: string): void => {
    const percent = text.match(/progress = +(\d+)%/)?.[1];
    if (percent) context.progress('Transcribing', Number(percent), 100);
  };
  const { wav } = await recordingOf(file, context);
  const result = await inScratch(context, { 'input.wav': wav }, (cwd) =>
    runProgram(context, 'whisper.cpp', { program, args, cwd }, { onOutput }),
  );
  // It ends with status 0 after a wrong argument.
  if (/^error:/m.test(result.stderr)) throw programFailure('whisper.cpp', result);
  // The times are cut off here, since the option that leaves them out also changes how it decodes.
  return result.stdout.replace(/^\[[\d:.]+ --> [\d:.]+\] */gm, '').replaceAll('[BLANK_AUDIO]', '');
}

/** The batch program adapts to a whole utterance before it decodes, so it hears short recordings better than the live one. */
async function withPocketsphinx(
  file: MediaFile,
  { model, language = 'en' }: Hearing,
  context: Context,
): Promise<string> {
  if (language !== 'en' || model)
    throw new ToolError(
      'pocketsphinx has one model, for English. Set another engine as audio.transcription in settings.json.',
      'invalid',
    );
  const { workers } = context;
  const program = await findProgram(context, [pocketsphinxProgram], pocketsphinxFix);
  const { wav } = await recordingOf(file, context);
  const utterances = await workers.run(audioWorker, 'utterancesIn', wav);
  if (utterances.length === 0) return '';
  return inScratch(
    context,
    { 'input.wav': wav, list: Buffer.from(utterances.map(([start, end]) => `input ${start} ${end}\n`).join('')) },
    async (cwd) => {
      const input = ['-adcin', 'yes', '-adchdr', '44', '-cepdir', '.', '-cepext', '.wav', '-ctl', 'list'];
      // Dither keeps the exact silence of a synthetic voice from upsetting the model.
      await runProgram(context, 'pocketsphinx', {
        program,
        cwd,
        args: [...input, '-dither', 'yes', '-seed', '1', '-hyp', 'heard'],
      });
      const heard = await workers.run(audioWorker, 'readScratch', join(cwd, 'heard'));
      return Buffer.from(heard)
        .toString()
        .replace(/ *\(.*\)\r?$/gm, '');
    },
  );
}
