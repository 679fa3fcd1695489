/** A craftbook that is run again and again. */
export interface Schedule {
  readonly craftbook: string;
  /** Tells it from others of the same source. The default is the craftbook's id. */
  readonly key?: string;
  /** `night-shift` runs once a night, and needs no `cron`. The default is `scheduled`. */
  readonly runMode?: 'scheduled' | 'night-shift';
  readonly cron?: string;
  /** `ask`, the default, suggests it; `auto` enables it with its type; `disabled` lists it as dismissed. */
  readonly consent?: 'ask' | 'auto' | 'disabled';
  readonly overlap?: 'skip' | 'queue' | 'concurrent';
  readonly params?: Texts;
  readonly reason?: string;
}

type Texts = Readonly<Record<string, string>>;

/** The part of JSON Schema that describes named values. */
export interface ValuesSchema {
  readonly properties?: Readonly<
    Record<string, { readonly description?: string; readonly default?: unknown; readonly enum?: readonly unknown[] }>
  >;
  readonly required?: readonly string[];
}

/** A place on the roster. With only a template, whoever has that role fills it. */
export interface Seat {
  readonly templateId?: string;
  readonly role?: string;
  readonly about?: string;
  readonly toolsets?: readonly string[];
  readonly voorman?: boolean;
}

/** A script under a name of its own, with some inputs fixed. */
export interface ScriptTool {
  readonly name: string;
  readonly description: string;
  readonly script: string;
  readonly inputs?: ValuesSchema;
  readonly bind?: Readonly<Record<string, unknown>>;
}

/** A kit for outfitting a project. `{{name}}` and each parameter are filled into its templates, seeds and schedules. */
export interface ProjectType {
  readonly id: string;
  readonly name: string;
  readonly version?: string;
  readonly description?: string;
  readonly extends?: string;
  readonly mode?: 'crew' | 'solo';
  readonly params?: ValuesSchema;
  readonly nameTemplate?: string;
  readonly aboutTemplate?: string;
  readonly missionTemplate?: string;
  readonly gezels?: readonly Seat[];
  /** Third-party servers that suit it. They are named to the user, and never installed. */
  readonly toolsets?: readonly string[];
  readonly craftbooks?: readonly string[];
  /** The craftbooks that it brings along, by id, each as JSON or Markdown. */
  readonly craftbookDocuments?: Texts;
  /** Sources, by name. */
  readonly scripts?: Texts;
  readonly tools?: readonly ScriptTool[];
  readonly schedules?: readonly Schedule[];
  /** Contents, by path. */
  readonly workspaceSeed?: Texts;
  readonly artifactsSeed?: Texts;
}
