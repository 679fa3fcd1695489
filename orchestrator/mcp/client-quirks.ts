export interface ClientQuirks {
  /** Where the client cuts a result, or moves it to a file. */
  readonly outputChars?: number;
  /** With nobody at the keyboard it answers `decline`, so that answer is not the user's. */
  readonly declinesUnattended?: boolean;
}

const known: readonly (readonly [name: RegExp, quirks: ClientQuirks])[] = [
  [/codex/i, { outputChars: 10_000 }],
  [/copilot/i, { outputChars: 18_000, declinesUnattended: true }],
  [/gemini/i, { outputChars: 30_000 }],
];

export function quirksOf(clientName: string): ClientQuirks {
  return known.find(([name]) => name.test(clientName))?.[1] ?? {};
}
