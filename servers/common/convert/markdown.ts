/** A paragraph, heading, table or list item. */
export interface Block {
  readonly text: string;
  /** No blank line comes between two tight blocks, such as the items of a list. */
  readonly tight?: boolean;
}

export function joinBlocks(blocks: readonly (Block | string)[]): string {
  let markdown = '';
  let afterTight = false;
  for (const block of blocks) {
    const { text, tight = false } = typeof block === 'string' ? { text: block } : block;
    if (text.trim() === '') continue;
    if (markdown !== '') markdown += tight && afterTight ? '\n' : '\n\n';
    markdown += text;
    afterTight = tight;
  }
  return markdown;
}

export function oneLine(text: string): string {
  return text.replace(/\s+/g, ' ').trim();
}

export function heading(level: number, text: string): string {
  const title = oneLine(text);
  return title && `${'#'.repeat(Math.min(level, 6))} ${title}`;
}

/** Keeps a line of prose from reading as a heading. Other marks stay, since escapes would hinder search. */
export function prose(text: string): string {
  return text.replace(/^(?=#{1,6} )/gm, '\\');
}

/** A label that Markdown has no marker for, such as `(a)` or `2.1`, follows a dash. */
export function listItem(text: string, depth: number, label = ''): Block {
  const marker = /^\d{1,9}[.)]$/.test(label) ? `${label} ` : '- ';
  const lead = marker === '- ' && label ? `${label} ` : '';
  const indent = '   '.repeat(depth);
  const body = text.replace(/\n(?=.)/g, `\n${indent}${' '.repeat(marker.length)}`);
  return { text: text.trim() && `${indent}${marker}${lead}${body}`, tight: true };
}

export function quote(text: string): string {
  return text === '' ? '' : text.replace(/^/gm, '> ').replace(/^> $/gm, '>');
}

export function fenced(code: string, language = ''): string {
  const fence = fenceFor(code, 3);
  return `${fence}${language}\n${code}\n${fence}`;
}

/** More backticks than any run of them in `code`. */
export function fenceFor(code: string, atLeast: number): string {
  const longest = (code.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  return '`'.repeat(Math.max(atLeast, longest + 1));
}

export function link(text: string, target: string): string {
  if (target.replace(/^(mailto:|tel:|https?:\/\/)|\/$/g, '') === text.replace(/^https?:\/\/|\/$/g, '')) return text;
  const escaped = target.replace(/[\s()<>]/g, (mark) => encodeURI(mark).replace('(', '%28').replace(')', '%29'));
  return `[${text}](${escaped})`;
}

export function image(description: string | undefined): string {
  const text = oneLine(description ?? '');
  return text && `[Image: ${text}]`;
}
