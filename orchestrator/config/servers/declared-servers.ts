import { join } from 'node:path';
import { messageOf } from '../../../sdk/errors.js';
import type { Services } from '../../pipeline/services.js';
import { ConfigFile } from '../config-file.js';
import { declare, type Surroundings, type Written } from './declaration.js';
import type { Declarations, Posture } from './declared-server.js';
import { envFileAt } from './env-file.js';
import { Inputs } from './inputs.js';
import { parseConfigObject, projectServerFiles, serversIn } from './server-file.js';
import { Trust } from './trust.js';
import { Variables } from './variables.js';

/** The servers that the home's `mcp.json` and each workspace's files declare. It starts nothing. */
export class DeclaredServers {
  readonly trust: Trust;
  private readonly known = new Map<string, { inputs: Inputs; declarations: Declarations }>();

  constructor(
    private readonly services: Services,
    readonly environment: NodeJS.ProcessEnv,
  ) {
    this.trust = new Trust(services.home, services.store);
  }

  /**
   * As the files are now. While they are unchanged this costs a `stat` of each and returns the same object. It reads
   * no secret's value, and opens the database only for a project's entry that names a stored secret.
   */
  of(workspaceRoot: string, posture: Posture): Declarations {
    const key = `${posture.level} ${posture.allowed.has('third-party')} ${workspaceRoot}`;
    const known = this.known.get(key);
    if (known?.inputs.areUnchanged) return known.declarations;
    const inputs = new Inputs();
    const declarations = this.discover(workspaceRoot, posture, inputs);
    this.known.set(key, { inputs, declarations });
    return declarations;
  }

  private discover(workspaceRoot: string, posture: Posture, inputs: Inputs): Declarations {
    const { written, problems } = this.readFiles(workspaceRoot, inputs);
    const off = inputs.read('off', () => this.whyOff(posture));
    const surroundings: Surroundings = {
      services: this.services,
      variables: new Variables(workspaceRoot, this.environment),
      off,
      isTrusted: (hash) => {
        try {
          return (
            posture.allowed.has('third-party') ||
            inputs.read('trust', () => this.trust.hashesOf(workspaceRoot)).includes(hash)
          );
        } catch (error) {
          problems.add(messageOf(error));
          return false;
        }
      },
      secretInfo: (name) =>
        inputs.read('secrets', () => this.services.secrets().list()).find((secret) => secret.name === name),
      envFile(path) {
        const file = envFileAt(path);
        return inputs.read(`envFile ${path}`, () => file.current());
      },
    };
    const servers = written
      .sort((left, right) => (left.name < right.name ? -1 : 1))
      .map((entry) => declare(entry, surroundings));
    return { enabled: off === undefined, servers, problems: [...problems] };
  }

  private readFiles(workspaceRoot: string, inputs: Inputs): { written: Written[]; problems: Set<string> } {
    const homeFile = this.services.home.file('mcp.json');
    const written = new Map<string, Written>();
    const problems = new Set<string>();
    for (const source of [...projectServerFiles.map((name) => join(workspaceRoot, name)), homeFile]) {
      const file = new ConfigFile(source, (text) => serversIn(parseConfigObject(text, source), source));
      try {
        for (const [name, entry] of inputs.read(source, () => file.current())) {
          if (!written.has(name))
            written.set(name, { name, source, scope: source === homeFile ? 'home' : 'project', entry });
        }
      } catch (error) {
        problems.add(messageOf(error));
      }
    }
    return { written: [...written.values()], problems };
  }

  private whyOff({ level, allowed }: Posture): string | undefined {
    if (level === 'lockdown') return 'The lockdown level allows no third-party servers.';
    if (allowed.has('third-party')) return undefined;
    const { settings } = this.services;
    try {
      if ((settings.current().thirdParty ?? level === 'free') === true) return undefined;
      return `Third-party servers are off. The user can turn them on with "thirdParty": true in ${settings.path}.`;
    } catch (error) {
      return messageOf(error);
    }
  }
}
