import { readFileSync, realpathSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { ToolError } from '../../sdk/errors.js';
import { didYouMean } from '../../sdk/wording.js';
import type { Database } from './sqlite.js';

export const defaultProject = 'default';

export interface Project {
  readonly id: string;
  readonly name: string;
  /** Null for a project whose workspace is its own folder in the home. */
  readonly folder: string | null;
}

export class Projects {
  constructor(private readonly database: Database) {}

  list(): Project[] {
    return this.database.all('SELECT id, name, folder FROM projects ORDER BY id');
  }

  require(idOrName: string): Project {
    const projects = this.list();
    const isNamed = ({ name }: Project): boolean => name.toLowerCase() === idOrName.toLowerCase();
    const project = projects.find(({ id }) => id === idOrName) ?? projects.find(isNamed);
    if (project) return project;
    if (idOrName === defaultProject) return this.require(this.ensureDefault());
    const hint = didYouMean(
      idOrName,
      projects.map(({ id }) => id),
    );
    throw new ToolError(`No project ${idOrName}.${hint}`, 'not-found');
  }

  /** The project of a workspace, made at first use. */
  ofFolder(workspaceRoot: string): string {
    const folder = mainWorktreeOf(workspaceRoot);
    return (
      this.idOf(folder) ?? this.database.transaction(() => this.idOf(folder) ?? this.insert(basename(folder), folder))
    );
  }

  ensureDefault(): string {
    this.database.run(
      'INSERT OR IGNORE INTO projects (id, name, created_at) VALUES (?, ?, ?)',
      defaultProject,
      'Default',
      Date.now(),
    );
    return defaultProject;
  }

  /** A project whose workspace is its own folder in the home. */
  create(name: string, key: string | null = null): string {
    return this.database.transaction(() => this.withKey(key) ?? this.insert(name, null, key));
  }

  withKey(key: string | null): string | undefined {
    return this.database.get<{ id: string }>('SELECT id FROM projects WHERE key = ?', key)?.id;
  }

  remove(id: string): void {
    this.database.run('DELETE FROM projects WHERE id = ?', id);
  }

  rename(id: string, name: string): void {
    this.database.run('UPDATE projects SET name = ? WHERE id = ?', name, id);
  }

  /** Unlike `relink`, this takes no folder from another project. */
  link(id: string, workspaceRoot: string | undefined): void {
    const folder = workspaceRoot === undefined ? null : mainWorktreeOf(workspaceRoot);
    this.database.transaction(() => {
      const holder = folder === null ? undefined : this.idOf(folder);
      if (holder !== undefined && holder !== id)
        throw new ToolError(`${folder} belongs to the project ${holder}. Work in that one, or name another folder.`);
      this.database.run('UPDATE projects SET folder = ? WHERE id = ?', folder, id);
    });
  }

  /** Follows a moved folder. A project that the new folder got in the meantime keeps its records, without a folder. */
  relink(id: string, workspaceRoot: string): void {
    const folder = mainWorktreeOf(workspaceRoot);
    this.database.transaction(() => {
      this.database.run('UPDATE projects SET folder = NULL WHERE folder = ?', folder);
      this.database.run('UPDATE projects SET folder = ? WHERE id = ?', folder, id);
    });
  }

  private idOf(folder: string): string | undefined {
    return this.database.get<{ id: string }>('SELECT id FROM projects WHERE folder = ?', folder)?.id;
  }

  private insert(name: string, folder: string | null, key: string | null = null): string {
    const words = name
      .normalize('NFKD')
      .toLowerCase()
      .replace(/\p{M}/gu, '')
      .match(/[a-z0-9]+/g);
    const slug = words?.join('-').slice(0, 40) ?? 'project';
    const taken = new Set([defaultProject, 'all', ...this.list().map(({ id }) => id)]);
    let id = slug;
    for (let suffix = 2; taken.has(id); suffix++) id = `${slug}-${suffix}`;
    this.database.run(
      'INSERT INTO projects (id, name, folder, created_at, key) VALUES (?, ?, ?, ?, ?)',
      id,
      name,
      folder,
      Date.now(),
      key,
    );
    return id;
  }
}

/** A linked worktree counts as its repository, but only if the repository names it back. */
function mainWorktreeOf(folder: string): string {
  const follow = (file: string): string => {
    const target = readFileSync(file, 'utf8')
      .replace(/^gitdir:/, '')
      .trim();
    return realpathSync.native(resolve(dirname(file), target));
  };
  try {
    const gitFolder = follow(join(folder, '.git'));
    const common = follow(join(gitFolder, 'commondir'));
    const isRegistered =
      dirname(gitFolder) === join(common, 'worktrees') && dirname(follow(join(gitFolder, 'gitdir'))) === folder;
    if (!isRegistered) return folder;
    return basename(common) === '.git' ? dirname(common) : common;
  } catch {
    return folder;
  }
}
