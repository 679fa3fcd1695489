import { messageOf, ToolError } from '../../sdk/errors.js';
import { formatBytes } from '../../sdk/wording.js';
import { ConfigFile } from '../config/config-file.js';
import { writePrivateFile } from './private-files.js';
import type { Store } from './store.js';

const format = 1;
const maxBytes = 1024 * 1024;

/**
 * A few records in a JSON file under `state/`, for what start-up or every call consults: reading it costs one `stat`
 * while it is unchanged, and opens no database.
 */
export class StateFile<Content extends object> {
  private readonly file: ConfigFile<Content>;

  constructor(
    readonly path: string,
    empty: Content,
    private readonly store: () => Store,
  ) {
    this.file = new ConfigFile(path, (text) => (text === '' ? empty : this.parse(text)));
  }

  /** The same object for as long as the file is unchanged. */
  current(): Content {
    return this.file.current();
  }

  /** The store's write lock keeps other processes out meanwhile. */
  update(change: (content: Content) => Content): void {
    this.store().database.transaction(() => {
      const text = JSON.stringify({ format, ...change(this.current()) }, null, 2);
      if (Buffer.byteLength(text) > maxBytes)
        throw new ToolError(`${this.path} would grow past ${formatBytes(maxBytes)}. Remove what you no longer use.`);
      writePrivateFile(this.path, text);
    });
  }

  private parse(text: string): Content {
    try {
      const content = JSON.parse(text);
      if (content.format === format) return content;
      throw new ToolError(`${this.path} has format ${content.format}; this Gezel reads ${format}. Upgrade Gezel.`);
    } catch (error) {
      if (error instanceof ToolError) throw error;
      throw new ToolError(`${this.path} is damaged (${messageOf(error)}). Restore it, or delete it to start afresh.`);
    }
  }
}
