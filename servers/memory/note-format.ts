/** One block of a daily file: a heading `## HH:MM [kind]`, and the text under it. */
export interface Note {
  /** Empty for text that someone wrote above the first heading. */
  readonly time: string;
  readonly kind: string;
  readonly text: string;
}

const heading = /^##[ \t]+(\d{1,2}:\d\d)(?::\d\d)?(?:[ \t]*\[([^\]\n]*)\])?(?=\s|$)/;
/** A line of a note that would be read as a heading, behind any number of backslashes. */
const headingLike = /^\\*##[ \t]+\d/;

/** Nothing is malformed: what is not a heading is text of the note above it. */
export function parseNotes(content: string): Note[] {
  const blocks = [{ time: '', kind: 'fact', lines: [] as string[] }];
  for (const [index, line] of content.split(/\r\n?|\n/).entries()) {
    const [whole, time, kind] = line.match(heading) ?? [];
    if (whole && time) {
      blocks.push({
        time: time.padStart(5, '0'),
        kind: kind?.trim().toLowerCase() || 'fact',
        lines: [line.slice(whole.length)],
      });
    } else if (index > 0 || !/^# [\d-]+\s*$/.test(line)) {
      blocks.at(-1)?.lines.push(headingLike.test(line) ? line.replace(/^\\/, '') : line);
    }
  }
  return blocks.map(({ lines, ...note }) => ({ ...note, text: lines.join('\n').trim() })).filter(({ text }) => text);
}

export function formatNote({ time, kind, text }: Note): string {
  const lines = text.split('\n').map((line) => (headingLike.test(line) ? `\\${line}` : line));
  return `## ${time} [${kind}]\n\n${lines.join('\n')}\n`;
}

/** Text as it will read back from a file. */
export function cleanText(text: string): string {
  return text.toWellFormed().replaceAll('\0', '').replace(/\r\n?/g, '\n').trim();
}

/** By the user's own clock. */
export function dayAndTime(date: Date): { day: string; time: string } {
  const local = new Date(date.getTime() - date.getTimezoneOffset() * 60_000).toISOString();
  return { day: local.slice(0, 10), time: local.slice(11, 16) };
}
