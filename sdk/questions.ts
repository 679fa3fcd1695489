/** Something that only the user knows. It is stored and answered as an approval is, but an answer grants nothing. */
export interface UserQuestion {
  readonly choices: readonly string[];
  readonly allowWriteIn: boolean;
  readonly multiSelect: boolean;
}

export interface UserReply {
  readonly choices: readonly string[];
  /** In their own words. */
  readonly text?: string;
}
