import * as z from 'zod';
import { credentialsIn } from '../../policy/credentials.js';
import { ToolError } from '../../sdk/errors.js';
import type { Configuration, SettingsSection } from '../../sdk/settings.js';
import type { ConfigFile } from './config-file.js';
import { explainIssue } from './schema-issues.js';
import type { Settings } from './settings.js';

const reference = /\$\{(env|secret):([^}]+)\}/g;

export interface ValueSources {
  readonly environment: NodeJS.ProcessEnv;
  /** The values that results and records mask. */
  readonly credentials: Set<string>;
  storedSecret(name: string): string | undefined;
}

/** The sections of `settings.json` that toolsets and engines own, and the secrets that they name. */
export class SettingsSections implements Configuration {
  constructor(
    private readonly settings: ConfigFile<Settings>,
    private readonly sources: ValueSources,
  ) {}

  section<Schema extends z.ZodType>({ key, schema }: SettingsSection<Schema>): z.output<Schema> {
    const value = this.fill(this.settings.current()[key]);
    const parsed = schema.safeParse(value);
    if (parsed.success) return parsed.data;
    const inFile = z.object({ [key]: schema });
    const { error = parsed.error } = inFile.safeParse({ [key]: value });
    throw new ToolError(`${this.settings.path}: ${explainIssue(error, inFile, { [key]: value }).message}`, 'invalid');
  }

  secret(name: string): string | undefined {
    const variable = this.sources.environment[name] || undefined;
    const stored = this.sources.storedSecret(name);
    if (stored === undefined && variable) this.sources.credentials.add(variable);
    return stored ?? variable;
  }

  private fill(value: unknown): unknown {
    if (typeof value === 'string') return value.replace(reference, (_match, kind, name) => this.valueOf(kind, name));
    if (Array.isArray(value)) return value.map((item) => this.fill(item));
    if (typeof value !== 'object' || value === null) return value;
    return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, this.fill(field)]));
  }

  private valueOf(kind: string, name: string): string {
    const value = kind === 'env' ? this.sources.environment[name] : this.sources.storedSecret(name);
    if (value === undefined) {
      const fix = kind === 'env' ? 'Set that variable where Gezel starts.' : `Run: gezel secret set ${name}`;
      throw new ToolError(`${this.settings.path} names \${${kind}:${name}}, which is not set. ${fix}`, 'invalid');
    }
    if (kind === 'env') for (const credential of credentialsIn(name, value)) this.sources.credentials.add(credential);
    return value;
  }
}
