import { isAbsolute } from 'node:path';
import { isStricter } from '../../policy/levels.js';
import type { Policy } from '../../policy/rules.js';
import { state } from '../../sdk/effects.js';
import { ToolError } from '../../sdk/errors.js';
import { linking, type ProjectInfo, type Projects } from '../../sdk/projects.js';
import { expandTilde } from '../config/home.js';
import { realFolder, type Workspace } from '../host/workspaces.js';
import type { Project } from '../store/projects.js';
import type { AdmittedCall } from './admission.js';
import type { Caller } from './caller.js';
import type { Services } from './services.js';

/** The workspace of a project that a call names. The caller's own stays as it is, which may be a worktree. */
export function workspaceOfProject(services: Services, caller: Caller, idOrName: string): Workspace {
  const own = services.workspaces().open(caller.folder);
  const { id, folder } = reachableProject(services, caller, idOrName);
  if (id === own.project) return own;
  return services.workspaces().open(folder ?? services.home.folder('projects', id, 'workspace'));
}

/** In another project, a caller answers to that project's policy file and still to its own. */
export function policyIn(services: Services, caller: Caller, workspace: Workspace): Policy {
  const own = services.workspaces().open(caller.folder);
  const policy = services.policies.current(workspace.root);
  if (own.root === workspace.root) return policy;

  const { projectLevel, rules } = services.policies.current(own.root);
  const isOwnStricter = projectLevel && isStricter(projectLevel, policy.projectLevel ?? policy.level);
  const isLinked = services.store().projects.require(workspace.project).folder !== null;
  return {
    level: policy.level,
    projectLevel: isOwnStricter ? projectLevel : policy.projectLevel,
    rules: [...policy.rules, ...rules.filter(({ verdict, coversPath }) => verdict !== 'allow' && !coversPath)],
    visitor: isLinked ? own.project : undefined,
  };
}

/** `ctx.projects`. */
export function projectsFor(services: Services, { caller, permit }: AdmittedCall): Projects {
  const { projects } = services.store();
  const describe = ({ id, name, folder }: Project): ProjectInfo => ({
    id,
    name,
    workspace: folder ?? services.home.file('projects', id, 'workspace'),
    isLinked: folder !== null,
  });
  return {
    list: () => reachableProjects(services, caller).map(describe),
    find: (project) => describe(reachableProject(services, caller, project)),
    async create(name, options = {}) {
      permit.use(state('projects'));
      if (caller.kind === 'token') throw confined(services, caller);
      const { createProject } = await import('../host/new-project.js');
      return describe(projects.require(await createProject(services.store(), name, options)));
    },
    rename(id, name) {
      permit.use(state('projects'));
      projects.rename(reachableProject(services, caller, id).id, name);
    },
    link(id, folder) {
      permit.use(linking(id, folder));
      if (caller.kind === 'token') throw confined(services, caller);
      projects.link(projects.require(id).id, folder === undefined ? undefined : existingFolder(folder));
      services.workspaces().forget();
    },
  };
}

function reachableProjects(services: Services, caller: Caller): Project[] {
  const own = services.workspaces().open(caller.folder).project;
  return services
    .store()
    .projects.list()
    .filter(({ id }) => caller.kind !== 'token' || id === own);
}

function reachableProject(services: Services, caller: Caller, idOrName: string): Project {
  if (caller.kind !== 'token') return services.store().projects.require(idOrName);
  const project = reachableProjects(services, caller).find(({ id, name }) => id === idOrName || name === idOrName);
  if (!project) throw confined(services, caller);
  return project;
}

function confined(services: Services, caller: Caller): ToolError {
  const { project } = services.workspaces().open(caller.folder);
  return new ToolError(`The token ${caller.name} reaches only the project ${project}.`, 'denied');
}

function existingFolder(folder: string): string {
  if (!isAbsolute(expandTilde(folder))) throw new ToolError(`Give ${folder} as an absolute path.`, 'invalid');
  return realFolder(folder);
}
