import type { LocalTarget } from './entry.js';

const gezelProgram = /(^|[\\/])gezel(-mcp(@[^\\/]*)?)?(\.(cjs|cmd|exe|ps1|git))?$/i;

/** Whether the command is `gezel serve` or `gezel attach`, also through `node`, `npx` or a shell. */
export function startsGezel({ command, args }: Pick<LocalTarget, 'command' | 'args'>): boolean {
  const words = [command, ...args].flatMap((text) => text.split(/[\s"';&|]+/));
  const program = words.findIndex((word) => gezelProgram.test(word));
  if (program === -1) return false;
  const rest = words.slice(program + 1).filter(Boolean);
  // The command's name comes first, but for options and their values.
  const name = rest.find(
    (word, index) => !word.startsWith('-') && !/^--(workspace|role|allow)$/.test(rest[index - 1] ?? ''),
  );
  return name === 'serve' || name === 'attach';
}
