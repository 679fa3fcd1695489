import * as z from 'zod';
import { type Context, defineTool, state, ToolError, usesModel } from '../../sdk/authoring.js';
import { hashMedia, mediaArgument, mediaEffects, nameOfMedia, readMedia } from '../common/media/media-input.js';
import { freshName, saveResult } from '../common/media/saving.js';
import {
  type ServerAddress,
  type ServerSettings,
  serverAddress,
  serverEffects,
} from '../common/media/server-settings.js';
import audioSettings, { type SpeechSettings, type TranscriptionSettings } from './audio.settings.js';
import { checkUpload, speakAtServer, transcribeAtServer } from './engines/openai.js';
import { pocketsphinxFix, pocketsphinxProgram, transcribeLocally } from './engines/recognizers.js';
import { speakLocally, voiceFix, voicePrograms } from './engines/voices.js';
import { audioWorker } from './programs.js';
import { usualVoice } from './speech.js';

export const transcribeAudio = defineTool({
  name: 'transcribe_audio',
  description:
    'Turn recorded speech into text, with the configured engine. Takes WAV, MP3, FLAC, Ogg, MP4 or WebM from an artifact, a workspace file or base64. A long recording becomes a job.',
  input: z.object({
    audio: mediaArgument,
    model: z.string().min(1).max(200).optional(),
    language: z
      .string()
      .regex(/^[A-Za-z]{2,3}([-_][A-Za-z0-9]{2,8})*$/, 'expected a language tag such as en or pt-BR')
      .optional()
      .describe('Such as en or pt-BR. The default is to detect it'),
  }),
  needs: [{ kind: 'program', anyOf: [pocketsphinxProgram], unlessSet: 'audio.transcription', fix: pocketsphinxFix }],
  mayAlso: ['send'],
  effects: ({ audio }) => [usesModel, ...mediaEffects(audio)],
  timeoutMs: () => 2 * 60 * 60_000,
  async plan({ audio }, context) {
    const { engine, address } = transcriber(context);
    if (!address) return { preview: `Transcribe with ${engine.type}, on this machine: ${nameOfMedia(audio)}` };
    checkUpload(await readMedia(audio, context), address);
    const preview = `Upload to ${address.baseUrl}, to be transcribed: ${nameOfMedia(audio)}`;
    return { preview, effects: serverEffects(address), inputs: await hashMedia([audio], context) };
  },
  async run({ audio, model, language }, context) {
    const { engine, address } = transcriber(context);
    const file = await readMedia(audio, context);
    const hearing = { ...engine, model: model ?? engine.model, language: language?.split(/[-_]/)[0]?.toLowerCase() };
    const heard = address
      ? await transcribeAtServer(file, hearing, address, context)
      : await transcribeLocally(file, hearing, context);
    const text = heard.trim();
    if (!text) return '[No speech was recognised.]';
    return engine.type === 'pocketsphinx'
      ? `${text}\n[By pocketsphinx, which mishears many words. audio.transcription sets a better engine.]`
      : text;
  },
});

export const synthesizeSpeech = defineTool({
  name: 'synthesize_speech',
  description:
    "Speak a text into a WAV file under artifacts/audio/, with the configured engine or this machine's voice. It plays nothing.",
  input: z.object({
    text: z.string().trim().min(1).max(10_000),
    voice: z
      .string()
      .regex(/^\w[\p{L}\p{N} _+().,-]{0,99}$/u, "expected a voice's name")
      .optional()
      .describe("One of the engine's own, such as af_heart, alloy, or for espeak-ng a language: nl, en-gb"),
    speed: z.number().min(0.5).max(2).default(1),
  }),
  needs: [{ kind: 'program', anyOf: voicePrograms, unlessSet: 'audio.speech', fix: voiceFix }],
  mayAlso: ['send'],
  effects: () => [usesModel, state('artifacts')],
  timeoutMs: () => 30 * 60_000,
  async plan({ text }, context) {
    const { address } = speaker(context);
    return {
      preview: `Have this spoken ${address ? `at ${address.baseUrl}` : 'on this machine'}:\n${text}`,
      effects: address && serverEffects(address),
    };
  },
  async run({ text, speed, ...args }, context) {
    const { engine, address } = speaker(context);
    const isUsual = args.voice === undefined || (args.voice === usualVoice && engine.type !== 'openai-compatible');
    const voice = isUsual ? engine.voice : args.voice;
    const manner = { model: engine.model, voice, speed };
    const { wavs, by } = await (address
      ? speakAtServer(text, manner, address, context)
      : speakLocally(text, manner, engine.type, context));
    const recording = await context.workers.run(audioWorker, 'joinWavs', { wavs });
    if (!recording?.seconds) throw new ToolError(`${by} returned no sound, or none as PCM WAV.`);
    const saved = await saveResult(context, `audio/${freshName(text)}.wav`, recording.wav);
    return `${recording.seconds.toFixed(1)} s of speech, by ${by}. ${saved}`;
  },
});

/** With an address, the engine is a server. */
interface Choice<Engine> {
  readonly engine: Engine;
  readonly address?: ServerAddress;
}

function transcriber(context: Context): Choice<TranscriptionSettings> {
  return choice(
    'audio.transcription',
    context.settings.section(audioSettings).transcription ?? { type: 'pocketsphinx' },
    context,
  );
}

function speaker(context: Context): Choice<SpeechSettings> {
  return choice('audio.speech', context.settings.section(audioSettings).speech ?? { type: 'system' }, context);
}

function choice<Engine extends ServerSettings>(setting: string, engine: Engine, { settings }: Context): Choice<Engine> {
  return { engine, address: engine.type.startsWith('openai') ? serverAddress(setting, engine, settings) : undefined };
}
