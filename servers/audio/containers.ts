import { ToolError } from '../../sdk/authoring.js';
import type { MediaFile } from '../common/media/media-input.js';

export interface Container {
  readonly extension: string;
  readonly mediaType: string;
  /** ffmpeg's name for it. */
  readonly demuxer: string;
  /** Matched against the first bytes, read as Latin-1. */
  readonly header: RegExp;
}

const containers: readonly Container[] = [
  { extension: 'wav', mediaType: 'audio/wav', demuxer: 'wav', header: /^(RIFF|RF64).{4}WAVE/s },
  { extension: 'flac', mediaType: 'audio/flac', demuxer: 'flac', header: /^fLaC/ },
  { extension: 'ogg', mediaType: 'audio/ogg', demuxer: 'ogg', header: /^OggS/ },
  { extension: 'm4a', mediaType: 'audio/mp4', demuxer: 'mov', header: /^.{4}ftyp/s },
  { extension: 'webm', mediaType: 'audio/webm', demuxer: 'matroska', header: /^.E\xdf\xa3/s },
  { extension: 'aiff', mediaType: 'audio/aiff', demuxer: 'aiff', header: /^FORM.{4}AIF[FC]/s },
  { extension: 'aac', mediaType: 'audio/aac', demuxer: 'aac', header: /^\xff[\xf0\xf1\xf8\xf9]/ },
  { extension: 'mp3', mediaType: 'audio/mpeg', demuxer: 'mp3', header: /^(ID3|\xff[\xe2-\xfd])/ },
];

/** By content. So a playlist, which would make ffmpeg open other files, is never taken for sound. */
export function containerOf({ name, bytes }: MediaFile): Container {
  const start = Buffer.from(bytes.subarray(0, 12)).toString('latin1');
  const found = containers.find(({ header }) => header.test(start));
  if (found) return found;
  throw new ToolError(
    `${name} is not audio in a known format. Use WAV, MP3, FLAC, Ogg, MP4, WebM, AIFF or AAC.`,
    'invalid',
  );
}
