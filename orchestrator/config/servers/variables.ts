import { homedir } from 'node:os';
import { basename, sep } from 'node:path';
import { credentialsIn } from '../../../policy/credentials.js';
import type { Target } from '../../../registry/servers/entry.js';
import { mapTexts, type Slot } from '../../../registry/servers/target-texts.js';
import {
  fillTemplate,
  type PlaceName,
  parseTemplate,
  type Reference,
  writeReference,
} from '../../../registry/servers/template.js';
import { ToolError } from '../../../sdk/errors.js';

export interface Filled {
  readonly target: Target;
  /** What the environment gave that has to be masked. */
  readonly credentials: readonly string[];
}

/** What the variables in a workspace's entries stand for. */
export class Variables {
  private readonly places: Readonly<Record<string, string>>;

  constructor(
    readonly workspaceRoot: string,
    private readonly environment: NodeJS.ProcessEnv,
  ) {
    this.places = {
      workspaceFolder: workspaceRoot,
      workspaceRoot,
      workspaceFolderBasename: basename(workspaceRoot),
      userHome: homedir(),
      pathSeparator: sep,
      '/': sep,
    } satisfies Record<PlaceName, string>;
  }

  ofEnvironment(name: string): string | undefined {
    const value = Object.hasOwn(this.environment, name) ? this.environment[name] : undefined;
    return name === 'CLAUDE_PROJECT_DIR' ? this.workspaceRoot : value;
  }

  /** Throws, naming all that is missing and how to supply it. */
  fill(target: Target, secret: (name: string) => string | undefined): Filled {
    const missing: Reference[] = [];
    const credentials: string[] = [];
    const lookUp = (reference: Reference): string | undefined => {
      const value = reference.kind === 'secret' ? secret(reference.name) : this.lookUp(reference);
      if (value && reference.kind === 'env') credentials.push(...credentialsIn(reference.name, value));
      return value;
    };
    const filled = mapTexts(target, (text, slot) =>
      fillTemplate(parseTemplate(text), lookUp, (reference) => {
        if (!isLeftToProgram(target, slot, reference)) missing.push(reference);
        return reference.text;
      }),
    );
    if (missing.length > 0) throw new ToolError(explainMissing(missing), 'invalid');
    return { target: filled, credentials };
  }

  /** One text, which cannot name a secret. */
  fillText(text: string): string {
    return fillTemplate(
      parseTemplate(text),
      (reference) => this.lookUp(reference),
      (reference) => {
        throw new ToolError(explainMissing([reference]), 'invalid');
      },
    );
  }

  private lookUp({ kind, name }: Reference): string | undefined {
    if (kind === 'place') return this.places[name];
    return kind === 'env' ? this.ofEnvironment(name) : undefined;
  }
}

/** A shell, or a program such as mcp-remote, fills in an argument's `${NAME}` from the entry's own variables. */
function isLeftToProgram(target: Target, { field }: Slot, { kind, name }: Reference): boolean {
  if (target.type !== 'stdio' || field !== 'args' || kind !== 'env') return false;
  const setByScript = new RegExp(
    String.raw`(^|[\s;(&|])(${name.replace(/\W/g, '')}=|(for|read) ${name.replace(/\W/g, '')}\b)`,
  );
  return Object.hasOwn(target.env, name) || target.args.some((argument) => setByScript.test(argument));
}

function explainMissing(missing: readonly Reference[]): string {
  const namesOf = (kind: Reference['kind'], field: 'name' | 'text' = 'name'): string[] => [
    ...new Set(missing.filter((reference) => reference.kind === kind).map((reference) => reference[field])),
  ];
  const [prompts, variables, secrets] = [namesOf('prompt', 'text'), namesOf('env'), namesOf('secret')];
  const sentences = [
    prompts.length > 0 &&
      `Only VS Code can fill in ${prompts.join(' and ')}. Write the value itself, an environment variable as ${writeReference('env', 'NAME')}, or ${writeReference('secret', 'NAME')} after gezel secret set NAME.`,
    variables.length > 0 &&
      `The environment has no ${variables.join(', ')}. Set ${variables.length > 1 ? 'them' : 'it'} where Gezel starts, or give a default: \${${variables[0]}:-value}.`,
    ...secrets.map((name) => `The secret ${name} is not stored. Run: gezel secret set ${name}`),
  ];
  return sentences.filter(Boolean).join(' ');
}
