import type { z } from 'zod';

/** One top-level key of `settings.json`. It is the default export of a file named `*.settings.ts`. */
export interface SettingsSection<Schema extends z.ZodType = z.ZodType> {
  readonly key: string;
  /** It must accept a missing value, through `.prefault({})` or a default. Descriptions go into the reference. */
  readonly schema: Schema;
}

export function defineSettings<Schema extends z.ZodType>(key: string, schema: Schema): SettingsSection<Schema> {
  return { key, schema };
}

export interface Configuration {
  /** The section as it is now, with `${env:NAME}` and `${secret:NAME}` filled in. */
  section<Schema extends z.ZodType>(section: SettingsSection<Schema>): z.output<Schema>;
  /** A stored secret, or the environment variable of that name. From then on it is masked in every result. */
  secret(name: string): string | undefined;
}
