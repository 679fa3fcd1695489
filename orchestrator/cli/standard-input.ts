import { createInterface } from 'node:readline/promises';
import { Writable } from 'node:stream';
import { ToolError } from '../../sdk/errors.js';
import { formatBytes } from '../../sdk/wording.js';
import { decodeUnicode } from '../../servers/common/text/unicode.js';

/** All of a stream, as text in any Unicode encoding. `what` names it in the error. */
export async function readText(stream: AsyncIterable<Buffer>, maxBytes: number, what: string): Promise<string> {
  const chunks: Buffer[] = [];
  let length = 0;
  for await (const chunk of stream) {
    length += chunk.length;
    if (length > maxBytes) throw new ToolError(`${what} is larger than ${formatBytes(maxBytes)}.`, 'invalid');
    chunks.push(chunk);
  }
  return decodeUnicode(Buffer.concat(chunks)).text;
}

/** One line from the terminal, which does not show what is typed. Empty after Ctrl-C or Ctrl-D. */
export async function readHiddenLine(prompt: string): Promise<string> {
  const nowhere = new Writable({ write: (_chunk, _encoding, done) => done() });
  const reader = createInterface({ input: process.stdin, output: nowhere, terminal: true });
  process.stderr.write(`${prompt} `);
  const { value = '' } = await reader[Symbol.asyncIterator]().next();
  reader.close();
  process.stderr.write('\n');
  return value;
}
