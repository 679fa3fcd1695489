import { realpathSync, statSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, resolve } from 'node:path';
import { relativeInside } from '../../policy/wall.js';
import { ToolError } from '../../sdk/errors.js';
import { expandTilde } from '../config/home.js';
import { defaultProject } from '../store/projects.js';
import type { Store } from '../store/store.js';
import { Wall } from './files/wall.js';

/** A folder that tools work in, and the project that it belongs to. */
export interface Workspace {
  /** With links resolved. */
  readonly root: string;
  readonly project: string;
  readonly wall: Wall;
  /** The wall around one of the project's own folders in the home, such as `artifacts`. */
  wallOf(folder: string): Wall;
}

export class Workspaces {
  private readonly opened = new Map<string | undefined, Workspace>();
  private readonly walls = new Map<string, Wall>();

  constructor(private readonly store: Store) {}

  /** Without a folder, the default project's own. */
  open(folder: string | undefined): Workspace {
    const workspace = this.opened.get(folder) ?? this.create(folder);
    this.opened.set(folder, workspace);
    return workspace;
  }

  /** After a folder has come to belong to another project. */
  forget(): void {
    this.opened.clear();
  }

  /** The wall around a folder of records, which is made if it is missing. */
  wallInHome(...names: string[]): Wall {
    const key = names.join('/');
    const wall = this.walls.get(key) ?? new Wall(realFolder(this.store.home.folder(...names)), `the ${names.at(-1)}`);
    this.walls.set(key, wall);
    return wall;
  }

  private create(folder: string | undefined): Workspace {
    const { home, projects } = this.store;
    const root = realFolder(folder ?? home.folder('projects', projects.ensureDefault(), 'workspace'));
    // A project's own workspace is the only part of the home that file tools reach.
    const owner = relativeInside(home.realPath(), root)?.match(/^projects\/([^/]+)\/workspace(\/|$)/)?.[1];
    const project = owner === defaultProject ? projects.ensureDefault() : (owner ?? projects.ofFolder(root));
    return {
      root,
      project,
      wall: new Wall(root, 'the workspace', owner ? undefined : home.realPath()),
      wallOf: (name) => this.wallInHome('projects', project, name),
    };
  }
}

/** An existing folder, as an absolute path with links resolved. */
export function realFolder(path: string): string {
  const absolute = resolve(expandTilde(path));
  if (!statSync(absolute, { throwIfNoEntry: false })?.isDirectory()) {
    throw new ToolError(
      `The workspace ${absolute} is not a folder. Create it, or name another with --workspace.`,
      'not-found',
    );
  }
  return realpathSync.native(absolute);
}

/** Desktop clients start servers in `/` or in the user's home, which nobody means as a workspace. */
export function isAccidentalFolder(folder: string): boolean {
  const isHome =
    statSync(homedir(), { throwIfNoEntry: false }) !== undefined && realpathSync.native(homedir()) === folder;
  return isHome || dirname(folder) === folder || /[\\/]windows[\\/]system32$/i.test(folder);
}
