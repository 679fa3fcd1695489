const sectionHeading = /^##[ \t]+(step|script)[ \t]*:(.*)$/is;

export interface Fenced {
  readonly language: string;
  readonly content: string;
  /** Indexes of the opening and the closing line. */
  readonly start: number;
  readonly end: number;
}

export interface Section {
  readonly kind: 'step' | 'script';
  readonly name: string;
  /** The index of its heading. */
  readonly start: number;
  readonly lines: string[];
}

/** The code block that opens at that line, if one does. One that is never closed ends at `lines.length`. */
export function fenceAt(lines: readonly string[], start: number): Fenced | undefined {
  const [, marks, language = ''] = lines[start]?.match(/^ {0,3}(`{3,}(?=[^`]*$)|~{3,})[ \t]*(\S*)/) ?? [];
  if (!marks) return undefined;
  const closing = new RegExp(`^ {0,3}${marks[0]}{${marks.length},}[ \\t]*$`);
  let end = start + 1;
  while (end < lines.length && !closing.test(lines[end] ?? '')) end++;
  return { language: language.toLowerCase(), content: lines.slice(start + 1, end).join('\n'), start, end };
}

export function fence(language: string, content: string): string {
  const longest = (content.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 2);
  const marks = '`'.repeat(longest + 1);
  return `${marks}${language}\n${content}\n${marks}`;
}

/** Splits at `## Step:` and `## Script:` outside code blocks. `unclosed` is the index of a fence without an end. */
export function splitSections(lines: readonly string[]): { lead: string[]; sections: Section[]; unclosed?: number } {
  const lead: string[] = [];
  const sections: Section[] = [];
  let fencedUntil = -1;
  let opened = 0;
  for (const [index, line] of lines.entries()) {
    const block = index > fencedUntil ? fenceAt(lines, index) : undefined;
    if (block) [opened, fencedUntil] = [index, block.end];
    const [, kind, name = ''] = (index > fencedUntil && line.match(sectionHeading)) || [];
    if (!kind) (sections.at(-1)?.lines ?? lead).push(line);
    else sections.push({ kind: /^step$/i.test(kind) ? 'step' : 'script', name: name.trim(), start: index, lines: [] });
  }
  return { lead, sections, unclosed: fencedUntil === lines.length ? opened : undefined };
}
