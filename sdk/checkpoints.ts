export interface Checkpoint {
  readonly name: string;
  readonly savedAt: Date;
  /** Only a conversation of Gezel's own loop can be rewound. A client keeps its own. */
  readonly hasConversation: boolean;
  /** Workspace paths that the caller's run has changed since. */
  readonly changedPaths: readonly string[];
  /** Calls since then whose effects no undo reaches. */
  readonly irreversibleCalls: readonly string[];
}

/** The caller's own. Needs `state('checkpoints')`. */
export interface Checkpoints {
  /** Replaces one of that name. */
  save(name: string): Promise<Checkpoint>;
  /** Without a name, the latest. */
  find(name?: string): Promise<Checkpoint>;
  /** Also needs `write` for each changed path. Returns the checkpoint as it was found. */
  restore(name?: string): Promise<Checkpoint>;
}
