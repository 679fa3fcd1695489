const commentLine = /^\s*(\/\/|\/\*|\*|#(?!\s*(include|define|undef|if|el|endif|pragma|region)|!))/;
const maxCommentLines = 60;

/** The first line of the comment that stands directly above `line`, or `line` itself. */
export function startWithComment(lines: readonly string[], line: number): number {
  let start = line;
  while (start > 1 && line - start < maxCommentLines && commentLine.test(lines[start - 2] ?? '')) start--;
  return start;
}
