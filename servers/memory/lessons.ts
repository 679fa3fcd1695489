import { gapAfter } from './note-files.js';

export const lessonsFile = 'lessons.md';

const sectionHeading = /^#{1,2}[ \t]+(.*)$/gm;

export interface Lesson {
  readonly section: string;
  readonly text: string;
}

/** Each paragraph is one lesson. */
export function parseLessons(content: string): Lesson[] {
  const [preamble = '', ...rest] = content.replace(/\r\n?/g, '\n').split(sectionHeading);
  const sections = [{ section: '', body: preamble }];
  for (let at = 0; at < rest.length; at += 2)
    sections.push({ section: rest[at]?.trim() ?? '', body: rest[at + 1] ?? '' });
  return sections.flatMap(({ section, body }) =>
    body
      .split(/\n\s*\n/)
      .map((paragraph) => ({ section, text: paragraph.trim().replace(/^\\(?=#)/gm, '') }))
      .filter(({ text }) => text),
  );
}

/** Puts a paragraph at the end of its section, which is made if no heading has that name. */
export function withLesson(content: string, { section, text }: Lesson, withEndings: (added: string) => string): string {
  const paragraph = `${text.replace(/^(?=#)/gm, '\\')}\n`;
  const headings = [...content.matchAll(sectionHeading)];
  const found = headings.findIndex(([, name]) => name?.trim().toLowerCase() === section.toLowerCase());
  if (found === -1) return content + withEndings(`${gapAfter(content)}## ${section}\n\n${paragraph}`);
  const end = headings[found + 1]?.index ?? content.length;
  const [above, below] = [content.slice(0, end), content.slice(end)];
  return above + withEndings(`${gapAfter(above)}${paragraph}${below && '\n'}`) + below;
}
