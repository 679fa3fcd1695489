import { shellWord, ToolError } from '../../sdk/authoring.js';

const placeholder = /(\\?)\{\{ *([A-Za-z_][\w-]*)((?:\.[\w-]+)*) *\}\}/g;

export interface Placeholder {
  /** As it is written. */
  readonly text: string;
  readonly name: string;
  readonly parts: readonly string[];
  /** Why no value can be put in its place. */
  readonly problem?: string;
}

type Quote = '' | '"' | "'";

export function placeholdersIn(args: unknown): Placeholder[] {
  const found: Placeholder[] = [];
  fillPlaceholders(args, (one) => {
    found.push(one);
    return '';
  });
  return found;
}

/**
 * A string that is one placeholder becomes the value itself. Inside a longer `command` a value stays one word, and
 * inside a `url` one component. A value is never searched for placeholders.
 */
export function fillPlaceholders(args: unknown, valueFor: (one: Placeholder) => unknown, key = ''): unknown {
  if (typeof args === 'string') return fillText(args, valueFor, key);
  if (Array.isArray(args)) return args.map((item) => fillPlaceholders(item, valueFor));
  if (typeof args !== 'object' || args === null) return args;
  return Object.fromEntries(
    Object.entries(args).map(([name, field]) => [name, fillPlaceholders(field, valueFor, name)]),
  );
}

export function asText(value: unknown): string {
  return typeof value === 'string' ? value : JSON.stringify(value);
}

function fillText(template: string, valueFor: (one: Placeholder) => unknown, key: string): unknown {
  let filled = '';
  let copiedTo = 0;
  for (const { 0: text, 1: escaped, 2: name = '', 3: path = '', index } of template.matchAll(placeholder)) {
    const before = template.slice(0, index);
    filled += template.slice(copiedTo, index);
    copiedTo = index + text.length;
    if (escaped) {
      filled += text.slice(1);
      continue;
    }
    const quote = key === 'command' ? openQuote(before) : '';
    const problem =
      quote === undefined
        ? 'at a place in the command where its value could be run as code. Put it before any $, backtick, # or <<, as in: value={{name}}; echo "$value"'
        : undefined;
    const value = valueFor({ text, name, parts: path.split('.').slice(1), problem });
    if (text === template) return value;
    if (key === 'command') filled += asShellWord(asText(value), quote ?? '');
    else filled += key === 'url' && index > 0 ? encodeURIComponent(asText(value).toWellFormed()) : asText(value);
  }
  return filled + template.slice(copiedTo);
}

/** The quote that is open at the end of a stretch of shell. Undefined after syntax under which quoting works otherwise. */
function openQuote(shell: string): Quote | undefined {
  const closed = /\\.|'[^']*'|"(?:\\.|\$\w|[^"\\$`])*"|\$\w+(?=\W)|\((?!\()|<(?!<)|[^'"\\$`#(<]/gsy;
  const rest = shell.replace(closed, '');
  if (rest === '') return '';
  if (/^'[^']*$/.test(rest)) return "'";
  return /^"(?:\\.|\$\w|[^"\\$`])*$/s.test(rest) ? '"' : undefined;
}

function asShellWord(text: string, quote: Quote): string {
  if (process.platform === 'win32') {
    if (/["%!\r\n]|\\$/.test(text))
      throw new ToolError('cmd.exe cannot take a value with ", %, !, a line break or a final backslash as text.');
    return quote === '"' ? text : `"${text}"`;
  }
  return `${quote}${shellWord(text)}${quote}`;
}
