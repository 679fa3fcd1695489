export interface Reference {
  readonly path: string;
  readonly line: number;
  readonly text: string;
}

/** The references that one way of looking found. */
export interface ReferenceGroup {
  /** What they refer to, and how far that can be trusted. */
  readonly heading: string;
  readonly references: readonly Reference[];
}

export interface Findings {
  readonly groups: readonly ReferenceGroup[];
  /** What the search did not cover. */
  readonly notes: readonly string[];
}
