import * as z from 'zod';
import { entriesOf } from '../../../registry/servers/envelope.js';
import { messageOf, ToolError } from '../../../sdk/errors.js';
import { parseJsonc } from '../jsonc.js';

/** In a workspace. Where two use one name, the earlier wins, and each wins over the home's `mcp.json`. */
export const projectServerFiles = ['.gezel/mcp.json', '.vscode/mcp.json', '.mcp.json'];

/** Of two equal keys the later wins, as in the clients that these files are written for. */
export function parseConfigObject(text: string, file: string): Record<string, unknown> {
  return text === '' ? {} : parseJsonc(text, z.record(z.string(), z.unknown()), file, { allowRepeatedKeys: true });
}

/** Each entry as written, by name. */
export function serversIn(config: Readonly<Record<string, unknown>>, file: string): Map<string, unknown> {
  try {
    return entriesOf(config);
  } catch (error) {
    throw new ToolError(`${file}: ${messageOf(error)}`, 'invalid');
  }
}
