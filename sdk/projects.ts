import * as z from 'zod';
import { confirmed, type Effect, state } from './effects.js';

export interface ProjectInfo {
  readonly id: string;
  readonly name: string;
  /** An absolute path. */
  readonly workspace: string;
  /** The workspace is a folder of the user's, and not the project's own in Gezel's home. */
  readonly isLinked: boolean;
}

export interface NewProjectOptions {
  /** A second request with this key returns the first one's project. */
  readonly key?: string;
  /** Makes the workspace's first content, in an empty folder. If it throws, there is no project. */
  fill?(workspace: NewWorkspace): Promise<void>;
}

export interface NewWorkspace {
  /** An absolute path, for a helper program. */
  readonly folder: string;
  /** Adds a file that is not there yet. */
  add(path: string, content: string): void;
}

/** The projects that the caller may reach. A named token has only its own. */
export interface Projects {
  list(): ProjectInfo[];
  /** By id or name. */
  find(project: string): ProjectInfo;
  /** With a workspace of its own. Needs `state('projects')`, as `rename` does. */
  create(name: string, options?: NewProjectOptions): Promise<ProjectInfo>;
  rename(id: string, name: string): void;
  /** Needs `linking(id, folder)`. Without a folder, the project gets its own workspace back. */
  link(id: string, folder: string | undefined): void;
}

/** Goes with `inProject` in a tool's declaration. */
export const projectArgument = z.string().min(1).max(200).optional().describe('An id or name. Default: this project');

/** Another folder widens the wall, so the user is asked each time. */
export function linking(id: string, folder: string | undefined): Effect {
  return confirmed(state('projects'), `the project ${id} would work in ${folder ?? 'a folder of its own'}`);
}
