/** One channel, between -1 and 1. */
export interface Sound {
  readonly rate: number;
  readonly samples: Float32Array;
}

const headerBytes = 44;
const extensible = 0xfffe;

/** By format number and bits: 1 is integer PCM, and 3 is floating point. */
const sampleReaders: Readonly<Record<string, (wav: Buffer, at: number) => number>> = {
  '1/8': (wav, at) => (wav.readUInt8(at) - 128) / 128,
  '1/16': (wav, at) => wav.readInt16LE(at) / 2 ** 15,
  '1/24': (wav, at) => wav.readIntLE(at, 3) / 2 ** 23,
  '1/32': (wav, at) => wav.readInt32LE(at) / 2 ** 31,
  '3/32': (wav, at) => wav.readFloatLE(at),
  '3/64': (wav, at) => wav.readDoubleLE(at),
};

/** Mixes the channels down. Nothing for a file that is damaged, compressed or no WAV. */
export function decodeWav(bytes: Uint8Array): Sound | undefined {
  const { format, data } = chunksOf(Buffer.from(bytes.buffer, bytes.byteOffset, bytes.byteLength));
  if (!format || !data || format.length < 16) return undefined;
  const tag =
    format.readUInt16LE(0) === extensible && format.length >= 26 ? format.readUInt16LE(24) : format.readUInt16LE(0);
  const channels = format.readUInt16LE(2);
  const rate = format.readUInt32LE(4);
  const sampleBytes = format.readUInt16LE(14) / 8;
  const readSample = sampleReaders[`${tag}/${sampleBytes * 8}`];
  if (!readSample || channels === 0 || rate < 4000 || rate > 384_000) return undefined;

  const samples = new Float32Array(Math.floor(data.length / (channels * sampleBytes)));
  for (let frame = 0, at = 0; frame < samples.length; frame++) {
    let sum = 0;
    for (let channel = 0; channel < channels; channel++, at += sampleBytes) sum += readSample(data, at);
    samples[frame] = sum / channels;
  }
  return { rate, samples };
}

function chunksOf(wav: Buffer): { format?: Buffer; data?: Buffer } {
  if (!/^(RIFF|RF64).{4}WAVE/s.test(wav.toString('latin1', 0, 12))) return {};
  let format: Buffer | undefined;
  for (let at = 12; at + 8 <= wav.length; ) {
    const name = wav.toString('latin1', at, at + 4);
    const length = wav.readUInt32LE(at + 4);
    const start = at + 8;
    // A program that streams cannot know the length, and writes 0 or a huge number.
    if (name === 'data') return { format, data: wav.subarray(start, length ? start + length : undefined) };
    if (name === 'fmt ') format = wav.subarray(start, start + length);
    at = start + length + (length % 2);
  }
  return {};
}

/** As 16-bit PCM. */
export function encodeWav({ rate, samples }: Sound): Buffer {
  const wav = Buffer.alloc(headerBytes + samples.length * 2);
  wav.write('RIFF', 0);
  wav.writeUInt32LE(wav.length - 8, 4);
  wav.write('WAVEfmt ', 8);
  wav.writeUInt32LE(16, 16);
  wav.writeUInt16LE(1, 20);
  wav.writeUInt16LE(1, 22);
  wav.writeUInt32LE(rate, 24);
  wav.writeUInt32LE(rate * 2, 28);
  wav.writeUInt16LE(2, 32);
  wav.writeUInt16LE(16, 34);
  wav.write('data', 36);
  wav.writeUInt32LE(samples.length * 2, 40);
  samples.forEach((sample, index) => {
    wav.writeInt16LE(Math.max(-32_768, Math.min(32_767, Math.round(sample * 32_768))), headerBytes + index * 2);
  });
  return wav;
}
