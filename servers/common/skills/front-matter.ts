import { type Files, formatBytes, ToolError } from '../../../sdk/authoring.js';
import { decodeUnicode } from '../text/unicode.js';

const maxBytes = 1024 * 1024;
const fenced = /^\s*---[ \t]*\n(|.*?\n)(?:---|\.\.\.)[ \t]*(?:\n|$)/s;

export interface FrontMatterFile {
  readonly fields: Readonly<Record<string, unknown>>;
  readonly body: string;
}

/** A file that a person wrote, in any Unicode encoding, with its line endings as `\n`. */
export async function readWrittenText(files: Files, path: string): Promise<string> {
  if (((await files.stat(path))?.size ?? 0) > maxBytes)
    throw new ToolError(`${path} is larger than ${formatBytes(maxBytes)}. Split it.`, 'invalid');
  return decodeUnicode(await files.read(path)).text.replace(/\r\n?/g, '\n');
}

/** Markdown that may open with YAML between two lines of `---`. */
export async function splitFrontMatter(text: string, path: string): Promise<FrontMatterFile> {
  // Text that was pasted from a web page has no-break spaces, which YAML takes for letters.
  const [head, source = ''] = text.replaceAll('\u00a0', ' ').match(fenced) ?? [];
  if (head === undefined) return { fields: {}, body: text.trim() };
  const { parseDocument } = await import('yaml');
  const options = { uniqueKeys: false, schema: 'failsafe' };
  const strict = parseDocument(source, options);
  const document = strict.errors.length === 0 ? strict : parseDocument(withQuotedValues(source), options);
  const [error] = document.errors;
  if (error) {
    const [problem] = error.message.split(' at line');
    throw new ToolError(`${path}, line ${(error.linePos?.[0].line ?? 0) + 1}: ${problem}.`, 'invalid');
  }
  const fields: unknown = document.toJS() ?? {};
  if (typeof fields !== 'object' || Array.isArray(fields))
    throw new ToolError(`${path}: the front matter must be lines of "name: value".`, 'invalid');
  return { fields: { ...fields }, body: text.slice(head.length).trim() };
}

export function textField(value: unknown): string | undefined {
  return typeof value === 'string' ? value.replace(/\s+/g, ' ').trim() || undefined : undefined;
}

/** A YAML list, or one text with commas. */
export function listField(value: unknown): string[] {
  return (Array.isArray(value) ? value : (textField(value)?.split(',') ?? [])).flatMap((item) => textField(item) ?? []);
}

/** People write `description: Use when: …` and `hint: [a] [b]`, which other harnesses accept and YAML does not. */
function withQuotedValues(source: string): string {
  return source.replace(/^([\w-]+):[ \t]+([^\s"'|>].*)$/gm, (line, name: string, value: string) =>
    /^\[[^[\]]*\]\s*$/.test(value) ? line : `${name}: ${JSON.stringify(value.trim())}`,
  );
}
