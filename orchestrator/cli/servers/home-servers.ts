import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { parseEntry } from '../../../registry/servers/entry.js';
import { serverSections } from '../../../registry/servers/envelope.js';
import { ToolError } from '../../../sdk/errors.js';
import { TextDocument } from '../../../servers/common/text/text-document.js';
import { decodeUnicode } from '../../../servers/common/text/unicode.js';
import { parseConfigObject, serversIn } from '../../config/servers/server-file.js';
import type { SecretValue } from '../../host/secrets/secrets.js';
import { canonicalJson } from '../../pipeline/consent.js';
import type { Services } from '../../pipeline/services.js';
import { writePrivateFile } from '../../store/private-files.js';
import { type ConfigValue, formatOf } from '../clients/config-formats.js';
import { secretPrefixOf, secretsNamedBy } from './stowing.js';

/** The home's `mcp.json`. A change keeps the user's comments, encoding and other entries as they are. */
export class HomeServers {
  readonly path: string;

  constructor(private readonly services: Services) {
    this.path = services.home.file('mcp.json');
  }

  /** Throws while the file is broken. */
  entries(): Map<string, unknown> {
    return this.entriesIn(this.read().text);
  }

  /** Sets entries, or removes those without a value. Imported secrets that no entry names any more go too. */
  change(
    changes: ReadonlyMap<string, ConfigValue | undefined>,
    secrets: ReadonlyMap<string, SecretValue> = new Map(),
  ): Promise<void> {
    const { services, path } = this;
    return services.store().locks.hold([path], undefined, () => {
      const decoded = this.read();
      const document = new TextDocument(decoded.text);
      const text = [...changes].reduce((before, [name, entry]) => this.withEntry(before, name, entry), document.text);
      const entries = this.entriesIn(text);
      if ([...changes].some(([name, entry]) => canonicalJson(entries.get(name)) !== canonicalJson(entry)))
        throw new ToolError(
          `${path} is laid out in a way that cannot be changed safely. Put its servers under "mcpServers".`,
        );

      services.secrets().setAll(secrets);
      const content = decoded.encode(document.apply([{ start: 0, end: document.text.length, text }]).raw);
      writePrivateFile(existsSync(path) ? realpathSync(path) : path, content);
      this.removeUnusedSecrets([...changes.keys()], entries);
    });
  }

  private read(): ReturnType<typeof decodeUnicode> {
    return decodeUnicode(existsSync(this.path) ? readFileSync(this.path) : Buffer.alloc(0));
  }

  private entriesIn(text: string): Map<string, unknown> {
    return serversIn(parseConfigObject(text, this.path), this.path);
  }

  private withEntry(text: string, name: string, entry: ConfigValue | undefined): string {
    const config = parseConfigObject(text, this.path);
    const sections = serverSections(config);
    const { setEntry } = formatOf(this.path);
    if (sections[0]?.length === 0) {
      const [opening, closing] = ['{"bare":', '\n}'];
      return setEntry(opening + text + closing, 'bare', name, entry).slice(opening.length, -closing.length);
    }
    const keys = sections.filter((path) => path.length === 1).flat();
    const section = keys.find((key) => Object.hasOwn(Object(config[key]), name)) ?? keys[0] ?? 'mcpServers';
    return setEntry(text, section, name, entry);
  }

  private removeUnusedSecrets(servers: readonly string[], entries: ReadonlyMap<string, unknown>): void {
    const stillNamed = [...entries.values()].flatMap((entry) => {
      try {
        return secretsNamedBy(parseEntry(entry).target);
      } catch {
        return [];
      }
    });
    const secrets = this.services.secrets();
    const unused = secrets
      .list()
      .filter(({ name, grants }) => grants.length === 0 && !stillNamed.includes(name))
      .map(({ name }) => name)
      .filter((name) => servers.some((server) => name.startsWith(secretPrefixOf(server))));
    secrets.remove(unused);
  }
}
