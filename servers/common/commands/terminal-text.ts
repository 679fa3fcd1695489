import { stripVTControlCharacters } from 'node:util';

/** Output as it would stand on a screen: no colours, and only the last state of a line that redraws itself. */
export function terminalText(output: string): string {
  const lines = stripVTControlCharacters(output).split('\n');
  return lines.map((line) => line.split('\r').findLast((state) => state !== '') ?? '').join('\n');
}
