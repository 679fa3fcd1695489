import { parse } from '@decimalturn/toml-patch';
import { messageOf, ToolError } from '../../sdk/errors.js';
import { isRecord } from '../pipeline/arguments.js';

/** An error names the file and the line. */
export function parseToml(text: string, file: string): Record<string, unknown> {
  try {
    return parse(text);
  } catch (error) {
    const line = isRecord(error) && typeof error.line === 'number' ? `, line ${error.line}` : '';
    throw new ToolError(`${file}${line}: ${messageOf(error).trim().split('\n').at(-1)}.`, 'invalid');
  }
}
