import type { Definition } from './definition.js';

interface Heading {
  readonly level: number;
  readonly name: string;
  readonly line: number;
}

/** Each heading with its section, which runs up to the next heading of the same or a higher level. */
export function markdownDefinitions(text: string): Definition[] {
  const lines = text.split('\n');
  const sections: (Heading & { above: string[]; end: number })[] = [];
  let open: typeof sections = [];
  for (const heading of headingsIn(lines)) {
    for (const section of open) if (section.level >= heading.level) section.end = heading.line - 1;
    open = open.filter(({ level }) => level < heading.level);
    const section = { ...heading, above: open.map(({ name }) => name), end: lines.length };
    sections.push(section);
    open.push(section);
  }
  return sections.map(({ name, line, above, end }) => {
    let lineEnd = end;
    while (lineEnd > line && lines[lineEnd - 1]?.trim() === '') lineEnd--;
    const place = { lineStart: line, lineEnd, nameLine: line, nameColumn: 1, depth: above.length };
    return { name, kind: 'heading', container: above.join('.'), signature: '', standing: 'definition', ...place };
  });
}

function* headingsIn(lines: readonly string[]): Generator<Heading> {
  const isDashes = (line = ''): boolean => line.trimEnd() === '---';
  const afterFrontMatter = isDashes(lines[0]) ? lines.findIndex((line, at) => at > 0 && isDashes(line)) + 1 : 0;
  let fence: string | undefined;
  let isAfterParagraph = false;
  for (let index = afterFrontMatter; index < lines.length; index++) {
    const line = lines[index] ?? '';
    const marks = line.match(/^\s*(`{3,}(?!.*`)|~{3,})/)?.[1];
    if (fence !== undefined || marks !== undefined) {
      if (fence === undefined) fence = marks;
      else if (marks?.startsWith(fence) && line.trim() === marks) fence = undefined;
      isAfterParagraph = false;
      continue;
    }
    const [, hashes, title = ''] = line.match(/^ {0,3}(#{1,6})[ \t]+(\S.{0,300})/) ?? [];
    const isUnderline: boolean = isAfterParagraph && /^ {0,3}(=+|-+)\s*$/.test(line);
    if (hashes) yield { level: hashes.length, name: title.replace(/\s#+\s*$/, '').trim(), line: index + 1 };
    if (isUnderline) yield { level: line.includes('=') ? 1 : 2, name: lines[index - 1]?.trim() ?? '', line: index };
    isAfterParagraph = !hashes && !isUnderline && /^ {0,3}(?![-*+>|] |\d+\. |-{3}|<)\S/.test(line);
  }
}
