import { readFileSync, type Stats, statSync } from 'node:fs';
import { codeOf, messageOf, ToolError } from '../../sdk/errors.js';
import { formatBytes } from '../../sdk/wording.js';
import { decodeUnicode } from '../../servers/common/text/unicode.js';

const maxConfigBytes = 1024 * 1024;

/** A file that people edit. It is parsed again whenever it has changed, so an edit applies to the next call. */
export class ConfigFile<Value> {
  private loaded?: { stamp: string; value: Value };

  /** `parse` gets an empty text for a file that does not exist. */
  constructor(
    readonly path: string,
    private readonly parse: (text: string) => Value,
  ) {}

  /** Throws, naming the line, for as long as the file is broken. */
  current(): Value {
    const stats = this.stat();
    const stamp = stats ? `${stats.ino} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}` : '';
    if (this.loaded?.stamp !== stamp) this.loaded = { stamp, value: this.parse(stats ? this.read(stats) : '') };
    return this.loaded.value;
  }

  private stat(): Stats | undefined {
    try {
      return statSync(this.path, { throwIfNoEntry: false });
    } catch (error) {
      if (codeOf(error) === 'ENOTDIR') return undefined;
      throw new ToolError(`Cannot read ${this.path}: ${messageOf(error)}.`);
    }
  }

  private read(stats: Stats): string {
    if (!stats.isFile()) throw new ToolError(`${this.path} is not a regular file.`);
    if (stats.size > maxConfigBytes) throw new ToolError(`${this.path} is larger than ${formatBytes(maxConfigBytes)}.`);
    return decodeUnicode(readFileSync(this.path)).text;
  }
}
