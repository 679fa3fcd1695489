import { readFileSync, statSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { messageOf } from '../../../sdk/errors.js';
import type { ScriptMeta } from '../../../sdk/script/meta.js';
import { decodeText } from '../../../servers/common/text/charset.js';
import type { Installation } from '../../config/installation.js';
import { prepareScript } from '../source/script.js';
import { lint } from './lint.js';

/** For `gezel script check`: all that a run would find before it starts, and the lint. `unsaved` stands in for the file's text. */
export async function checkScriptFile(
  installation: Installation,
  path: string,
  unsaved?: string,
): Promise<{ errors: string[]; warnings: string[]; meta?: ScriptMeta }> {
  async function readFile(name: string): Promise<string | undefined> {
    const file = join(dirname(path), name);
    if (!statSync(file, { throwIfNoEntry: false })?.isFile()) return undefined;
    return (await decodeText(readFileSync(file), name)).text;
  }
  try {
    const file = basename(path);
    const script = await prepareScript(installation, { file, text: unsaved ?? (await readFile(file)) ?? '', readFile });
    script.codeFor('node');
    return { ...lint(script), meta: script.meta };
  } catch (error) {
    return { errors: [messageOf(error)], warnings: [] };
  }
}
