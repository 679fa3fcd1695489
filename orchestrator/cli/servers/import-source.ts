import { createReadStream } from 'node:fs';
import { codeOf, ToolError } from '../../../sdk/errors.js';
import { entriesInConfig, maxSourceBytes } from '../../actions/servers/client-config-text.js';
import { expandTilde } from '../../config/home.js';
import { explainSystemError } from '../../host/files/system-errors.js';
import { readText } from '../standard-input.js';

/** The entries in another client's config, or with `-` on stdin, as written. */
export async function readImportSource(file: string, workspaceRoot: string): Promise<Map<string, unknown>> {
  const label = file === '-' ? 'The input' : file;
  const text = await readText(
    file === '-' ? process.stdin : createReadStream(expandTilde(file)),
    maxSourceBytes,
    label,
  ).catch((error) => {
    if (codeOf(error) === 'ENOENT')
      throw new ToolError(`${file} does not exist. Name a client's config file, or - for stdin.`, 'not-found');
    if (codeOf(error) === 'EISDIR') throw new ToolError(`${file} is a folder. Name the config file in it.`, 'invalid');
    throw explainSystemError(error, `read ${file}`);
  });
  return entriesInConfig(text, label, workspaceRoot);
}
