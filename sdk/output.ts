/** A piece of a result. Text and images are the usual kinds; other kinds pass to the client as they are. */
export interface ContentBlock {
  readonly type: string;
  readonly text?: string;
  readonly [field: string]: unknown;
}

/** A toolset outside this package has its own copy of the class, which `instanceof` would not know. */
const richMark = Symbol.for('gezel.RichOutput');

/** A result that is more than one text. */
export class RichOutput {
  get [richMark](): true {
    return true;
  }

  constructor(
    readonly content: readonly ContentBlock[],
    /** Further fields of the result, such as `structuredContent`. */
    readonly extra: Readonly<Record<string, unknown>> = {},
  ) {}
}

/** Text goes to the caller as it is, and any other value as JSON. */
export type ToolOutput = string | RichOutput | object;

export function toRichOutput(output: ToolOutput): RichOutput {
  if (isRich(output)) return output;
  return new RichOutput([{ type: 'text', text: typeof output === 'string' ? output : JSON.stringify(output) }]);
}

function isRich(output: ToolOutput): output is RichOutput {
  return typeof output === 'object' && output !== null && richMark in output;
}

export function textOf(output: RichOutput): string {
  return output.content.map((block) => block.text ?? `[${block.type}]`).join('\n');
}
