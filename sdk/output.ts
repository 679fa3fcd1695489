/** A piece of a result. Text and images are the usual kinds; other kinds pass to the client as they are. */
export interface ContentBlock {
  readonly type: string;
  readonly text?: string;
  readonly [field: string]: unknown;
}

/** A result that is more than one text. */
export class RichOutput {
  constructor(
    readonly content: readonly ContentBlock[],
    /** Further fields of the result, such as `structuredContent`. */
    readonly extra: Readonly<Record<string, unknown>> = {},
  ) {}
}

/** Text goes to the caller as it is, and any other value as JSON. */
export type ToolOutput = string | RichOutput | object;

export function toRichOutput(output: ToolOutput): RichOutput {
  if (output instanceof RichOutput) return output;
  return new RichOutput([{ type: 'text', text: typeof output === 'string' ? output : JSON.stringify(output) }]);
}

export function textOf(output: RichOutput): string {
  return output.content.map((block) => block.text ?? `[${block.type}]`).join('\n');
}
