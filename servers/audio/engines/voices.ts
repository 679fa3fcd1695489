import { join } from 'node:path';
import { type Context, type Environment, ToolError } from '../../../sdk/authoring.js';
import { audioWorker, findProgram, inScratch, runProgram } from '../programs.js';
import type { Manner, Speech } from '../speech.js';

const outputName = 'speech.wav';
const wordsAMinute = 175;

export const voiceFix = 'Install espeak-ng, or set a speech server as audio.speech in settings.json.';

/** A program that takes the text on stdin, where it is never read as an option, and writes `outputName`. */
interface VoiceProgram {
  readonly names: readonly string[];
  /** How a user finds its voices. */
  readonly listing: string;
  command(manner: Manner): { args: string[]; env?: Environment };
}

const espeak: VoiceProgram = {
  names: ['espeak-ng', 'espeak'],
  listing: 'espeak-ng --voices',
  command: ({ voice = 'en-us', speed }) => ({
    args: ['--stdin', '-b', '1', '-v', voice, '-s', pace(speed), '-w', outputName],
  }),
};

const say: VoiceProgram = {
  names: ['say'],
  listing: "say -v '?'",
  command: ({ voice, speed }) => ({
    args: [
      ...(voice ? ['-v', voice] : []),
      '-r',
      pace(speed),
      '--file-format=WAVE',
      '--data-format=LEI16@22050',
      '-o',
      outputName,
      '-f',
      '-',
    ],
  }),
};

const windowsScript = [
  "$ErrorActionPreference = 'Stop'",
  'Add-Type -AssemblyName System.Speech',
  '$speaker = New-Object System.Speech.Synthesis.SpeechSynthesizer',
  'if ($env:SPEECH_VOICE) { $speaker.SelectVoice($env:SPEECH_VOICE) }',
  '$speaker.Rate = [int]$env:SPEECH_RATE',
  `$speaker.SetOutputToWaveFile((Join-Path $PWD.ProviderPath '${outputName}'))`,
  '$speaker.Speak([IO.StreamReader]::new([Console]::OpenStandardInput(), [Text.Encoding]::UTF8).ReadToEnd())',
  '$speaker.Dispose()',
].join('; ');

const windows: VoiceProgram = {
  names: ['powershell'],
  listing: "the Speech page of Windows' settings",
  command: ({ voice = '', speed }) => ({
    args: ['-NoProfile', '-NonInteractive', '-Command', windowsScript],
    // A rate of 10 is three times as fast as 0.
    env: { SPEECH_VOICE: voice, SPEECH_RATE: String(Math.round((10 * Math.log(speed)) / Math.log(3))) },
  }),
};

const systemVoices: Partial<Record<NodeJS.Platform, VoiceProgram>> = { darwin: say, win32: windows };

export const voicePrograms = [...espeak.names, ...say.names, ...windows.names];

export async function speakLocally(text: string, manner: Manner, type: string, context: Context): Promise<Speech> {
  const { names, listing, command } = (type === 'system' && systemVoices[process.platform]) || espeak;
  const [by = ''] = names;
  const program = await findProgram(context, names, voiceFix);
  return inScratch(context, {}, async (cwd) => {
    await runProgram(context, by, { program, cwd, ...command(manner) }, { input: withoutCommands(text) }).catch(
      (error) => {
        throw error instanceof ToolError && /voice/i.test(error.message)
          ? new ToolError(`${error.message} For its voices, see ${listing}.`, 'invalid')
          : error;
      },
    );
    return { wavs: [await context.workers.run(audioWorker, 'readScratch', join(cwd, outputName))], by };
  });
}

function pace(speed: number): string {
  return String(Math.round(wordsAMinute * speed));
}

/** espeak-ng and `say` take commands in double brackets, and espeak-ng also after a control character. */
function withoutCommands(text: string): string {
  return text.replace(/[^\P{Cc}\n]/gu, ' ').replace(/\[(?=\[)/g, '[ ');
}
