import { expect, test } from 'vitest';
import { decodeWav, encodeWav } from '../../servers/audio/worker/wav.js';
import { gatewayWith } from '../support/gateway.js';
import { artifactIn, savedArtifact } from '../support/media.js';
import { lacks } from '../support/scratch.js';

const options = { args: ['audio'], settings: { audio: { speech: { type: 'espeak-ng' } } } };
const sentence = { text: 'Open the door and close the window.', speed: 0.8 };
const lacksSpeech = lacks('espeak-ng') || lacks('pocketsphinx_batch');

test.skipIf(lacksSpeech)('espeak-ng speaks a sentence, and pocketsphinx transcribes it', async () => {
  const { ok, fails, scratch } = await gatewayWith(
    { 'quiet.wav': encodeWav({ rate: 8000, samples: new Float32Array(8000) }) },
    options,
  );
  const spoken = await ok('synthesize_speech', { ...sentence, voice: 'af_heart' });
  const audio = { artifactPath: artifactIn(spoken) };
  expect(await ok('transcribe_audio', { audio, language: 'en-US' })).toMatch(/^open the door and close the window\n/);
  expect(await ok('transcribe_audio', { audio: { path: 'quiet.wav' } })).toBe('[No speech was recognised.]');
  expect(await fails('transcribe_audio', { audio, language: 'nl' })).toContain('for English');

  const lengthOf = async (args) =>
    decodeWav(savedArtifact(scratch, await ok('synthesize_speech', args))).samples.length;
  expect(await lengthOf({ ...sentence, speed: 2 })).toBeLessThan((await lengthOf(sentence)) / 2);
  expect(await lengthOf({ text: '--version $(x) één', voice: 'nl' })).toBeGreaterThan(10_000);
  expect(await fails('synthesize_speech', { text: 'Hi', voice: 'qqq' })).toContain('espeak-ng --voices');
});

test.skipIf(lacksSpeech || lacks('ffmpeg'))('recordings in other formats are heard too', async () => {
  const { ok, fails, scratch } = await gatewayWith({ 'broken.mp3': 'ID3 and no more' }, options);
  scratch.write('speech.wav', savedArtifact(scratch, await ok('synthesize_speech', sentence)));
  const formats = {
    'studio.wav': '-c:a pcm_s24le -ar 48000 -ac 2',
    'float.wav': '-c:a pcm_f32le',
    'a.m4a': '-b:a 128k',
    'voice.ogg': '-c:a libopus',
  };
  for (const [path, flags] of Object.entries(formats)) {
    await scratch.run('ffmpeg', ['-i', 'speech.wav', ...flags.split(' '), path]);
    const [heard] = (await ok('transcribe_audio', { audio: { path } })).split('\n');
    expect(heard, path).toMatch(/open the door|close the window/);
  }
  expect(await fails('transcribe_audio', { audio: { path: 'broken.mp3' } })).toContain(
    'Reading broken.mp3 with ffmpeg failed',
  );
});
