import type { ProjectType, Schedule } from './project-types.js';

/** What a new gezel is made from. */
export interface GezelTemplate {
  readonly id: string;
  readonly role: string;
  /** The name of the first gezel that is made from it. */
  readonly title: string;
  readonly summary: string;
  /** Its persona, until someone writes it an about.md. */
  readonly about: string;
  /** Ids of the craftbooks that suit it. */
  readonly craftbooks: readonly string[];
  /** Recurring work that it suggests to the projects that it joins. */
  readonly schedules?: readonly Schedule[];
}

/** A craftbook's document, which the library checks as it does any other. */
export interface BundledCraftbook {
  readonly id: string;
  readonly [field: string]: unknown;
}

/** The catalog that ships with Gezel. */
export interface Gilde {
  readonly templates: readonly GezelTemplate[];
  readonly projectTypes: readonly ProjectType[];
  /** The role that a job title stands for, or `other`. */
  roleIdOf(jobTitle: string): string;
  craftbooks(): Promise<readonly BundledCraftbook[]>;
}
