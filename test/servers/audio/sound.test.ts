import fc from 'fast-check';
import { expect, test } from 'vitest';
import { splitText } from '../../../servers/audio/sentences.js';
import { resample, splitAtPauses } from '../../../servers/audio/worker/signal.js';
import { decodeWav, encodeWav } from '../../../servers/audio/worker/wav.js';
import { tone } from '../../support/media.js';
import { holds } from '../../support/property.js';

test('a WAV file gives back its samples, whatever length a streaming writer declared', () =>
  holds(
    fc.property(fc.int16Array(), fc.constantFrom(undefined, 0, 0xffffffff), (values, declared) => {
      const sound = { rate: 8000, samples: Float32Array.from(values, (value) => value / 32_768) };
      const wav = encodeWav(sound);
      if (declared !== undefined) wav.writeUInt32LE(declared, 40);
      expect(decodeWav(wav)).toEqual(sound);
    }),
  ));

test('a damaged or cut WAV header never throws', () =>
  holds(
    fc.property(fc.array(fc.tuple(fc.nat(43), fc.nat(255)), { maxLength: 3 }), fc.nat(100), (changes, length) => {
      const wav = encodeWav(tone(0.01, 8000));
      for (const [at, value] of changes) wav[at] = value;
      expect(decodeWav(wav.subarray(0, length))?.samples.length ?? 0).toBeLessThanOrEqual(length);
    }),
  ));

test('resampling keeps speech and drops what the new rate cannot hold', () => {
  const middle = ({ samples }) => [...samples.subarray(100, -100)];
  const expected = middle(tone(0.1, 16_000));
  for (const rate of [8000, 44_100]) {
    const errors = middle(resample(tone(0.1, rate), 16_000)).map((sample, index) => Math.abs(sample - expected[index]));
    expect(Math.max(...errors)).toBeLessThan(0.01);
  }
  expect(Math.max(...middle(resample(tone(0.1, 44_100, 12_000), 16_000)))).toBeLessThan(0.01);
});

test('a long recording is cut in its pause, and nothing is lost', () => {
  const sound = tone(10, 8000);
  sound.samples.fill(0, 5 * 8000, 5.3 * 8000);
  const [first, second] = splitAtPauses(sound, 6);
  expect([first.length + second.length, first.at(-1), second[0]]).toEqual([80_000, 0, 0]);
});

test('pieces of a text are short enough, whole characters, and all of it', () =>
  holds(
    fc.property(
      fc.string({ unit: fc.constantFrom(...'ab .\n。😀'), maxLength: 80 }),
      fc.integer({ min: 2, max: 20 }),
      (text, most) => {
        const pieces = splitText(text, most);
        expect(pieces.filter((piece) => piece.length > most || !piece.isWellFormed())).toEqual([]);
        expect(pieces.join('').replace(/\s/g, '')).toBe(text.replace(/\s/g, ''));
      },
    ),
  ));
