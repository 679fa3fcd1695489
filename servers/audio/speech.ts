/** Kokoro's default voice. Where an engine has no such voice, it stands for that engine's own default. */
export const usualVoice = 'af_heart';

export interface Manner {
  readonly model?: string;
  readonly voice?: string;
  readonly speed: number;
}

export interface Speech {
  /** A file for each piece of the text. */
  readonly wavs: readonly Uint8Array[];
  /** The program or server that spoke. */
  readonly by: string;
}
