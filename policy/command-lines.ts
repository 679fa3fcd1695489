/** Characters that no shell gives a meaning beyond a file pattern. */
const bare = String.raw`[\p{L}\p{N}_@+=:,./*?~-]`;
const quoted = String.raw`'[^']*'|"[^"$\x60\\!]*"`;
const token = new RegExp(String.raw`[ \t]*(?:2>&1(?=[ \t;|]|&&|$)|(&&|\|\||[;|])|((?:${bare}|${quoted})+))`, 'uy');

/** cmd.exe knows no single quotes, and expands variables even between double ones. */
const unsafeForCmd = /['%^\r\n]/;

/**
 * The words of each command in a line, if the line is nothing but plain commands joined by `&&`, `||`, `;` or `|`.
 * A line with anything else, such as a variable, a substitution or a redirection to a file, has no such reading.
 */
export function plainCommands(line: string, platform: NodeJS.Platform = process.platform): string[][] | undefined {
  if (platform === 'win32' && unsafeForCmd.test(line)) return undefined;
  const text = line.replace(/^[ \t\n]+/, '');
  const commands: string[][] = [[]];
  for (token.lastIndex = 0; !/^[ \t\n]*$/.test(text.slice(token.lastIndex)); ) {
    const match = token.exec(text);
    if (!match) return undefined;
    const [, joiner, word] = match;
    if (joiner) commands.push([]);
    if (word) commands.at(-1)?.push(word.replace(/'([^']*)'|"([^"]*)"/g, '$1$2'));
  }
  return commands.every((words) => words.length > 0) ? commands : undefined;
}

export function startsWithWords(words: readonly string[], prefix: readonly string[]): boolean {
  return prefix.every((word, index) => words[index] === word);
}

/** Whether the words stand anywhere in a line, in whatever quotes, letter case and folder. It errs towards yes. */
export function mentionsWords(line: string, prefix: readonly string[]): boolean {
  const [program = '', ...rest] = looseWords(prefix.join(' '));
  const words = looseWords(line);
  return words.some(
    (word, index) =>
      programName(word) === programName(program) && rest.every((next, offset) => words[index + 1 + offset] === next),
  );
}

function looseWords(line: string): string[] {
  const unquoted = line.toLowerCase().replace(/\\\n|['"\\^]/g, '');
  return unquoted.split(/[\s;&|()<>`{}]+/).filter(Boolean);
}

function programName(word: string): string {
  return word.slice(word.lastIndexOf('/') + 1).replace(/\.(exe|cmd|bat)$/, '');
}
