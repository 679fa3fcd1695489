import { constants, copyFileSync, existsSync, mkdirSync, readFileSync, realpathSync } from 'node:fs';
import { dirname } from 'node:path';
import { messageOf, ToolError } from '../../../sdk/errors.js';
import { TextDocument } from '../../../servers/common/text/text-document.js';
import { decodeUnicode } from '../../../servers/common/text/unicode.js';
import { stateAt } from '../../host/files/path-state.js';
import { explainSystemError } from '../../host/files/system-errors.js';
import { replaceFile } from '../../host/files/writing.js';
import { isRecord } from '../../pipeline/arguments.js';
import { canonicalJson } from '../../pipeline/consent.js';
import { type ConfigValue, formatOf } from './config-formats.js';

/** The name of our entry in every client. */
export const entryName = 'gezel';

/** Another program's config file. Only our entry in it is ever changed. */
export class ClientConfig {
  readonly entries: ConfigValue;
  private readonly config: ConfigValue;
  private readonly decoded: ReturnType<typeof decodeUnicode>;
  private readonly document: TextDocument;

  /** Throws if the file exists and cannot be parsed. */
  constructor(
    readonly path: string,
    private readonly section: string,
  ) {
    try {
      this.decoded = decodeUnicode(existsSync(path) ? readFileSync(path) : Buffer.alloc(0));
      this.document = new TextDocument(this.decoded.text);
      this.config = formatOf(path).parse(this.document.text, path);
    } catch (error) {
      throw new ToolError(`${messageOf(error)} The file was left as it is; fix it and try again.`);
    }
    const { [section]: entries = {} } = this.config;
    if (!isRecord(entries))
      throw new ToolError(
        `"${section}" in ${path} is not an object. The file was left as it is; fix it and try again.`,
      );
    this.entries = entries;
  }

  get entry(): ConfigValue | undefined {
    const entry = this.entries[entryName];
    return isRecord(entry) ? entry : undefined;
  }

  /** Without a value, removes the entry. Returns the backup's path, if there was a file to back up. */
  save(value: ConfigValue | undefined): string | undefined {
    const { path, section, document } = this;
    const text = formatOf(path).setEntry(document.text, section, entryName, value);
    const meaning = (config: ConfigValue, change?: ConfigValue): string =>
      canonicalJson({ ...config, [section]: { ...Object(config[section]), ...change } });
    if (meaning(formatOf(path).parse(text, path)) !== meaning(this.config, { [entryName]: value })) {
      throw new ToolError(
        `${path} is laid out in a way that cannot be changed safely. Use --print, and edit it by hand.`,
      );
    }
    const content = this.decoded.encode(document.apply([{ start: 0, end: document.text.length, text }]).raw);
    try {
      return write(path, content);
    } catch (error) {
      throw explainSystemError(error, `write ${path}`);
    }
  }
}

/** A config that is a link, as dotfile managers make them, stays one. */
function write(path: string, content: Buffer): string | undefined {
  const exists = existsSync(path);
  const backup = exists ? `${path}.gezel-${new Date().toISOString().replace(/[-:.]/g, '')}.bak` : undefined;
  if (backup) copyFileSync(path, backup, constants.COPYFILE_EXCL);
  mkdirSync(dirname(path), { recursive: true });
  const target = exists ? realpathSync(path) : path;
  const state = stateAt(target);
  replaceFile(target, [content], state.kind === 'file' ? state : { kind: 'file', hash: '', mode: 0o600 });
  return backup;
}
