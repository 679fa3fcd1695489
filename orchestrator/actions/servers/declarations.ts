import { ToolError } from '../../../sdk/errors.js';
import { didYouMean } from '../../../sdk/wording.js';
import type { Declarations, DeclaredServer } from '../../config/servers/declared-server.js';
import { defaultProject } from '../../store/projects.js';
import type { UserScope } from '../user-scope.js';

/** Without making a project of the folder. */
export function workspaceRootOf({ folder, services }: UserScope): string {
  return folder ?? services.home.file('projects', defaultProject, 'workspace');
}

export function declarationsOf(scope: UserScope): Declarations {
  const { services, allowed } = scope;
  const root = workspaceRootOf(scope);
  const { level, projectLevel } = services.policies.current(root);
  return services.declaredServers().of(root, { level: projectLevel ?? level, allowed });
}

export function requireServer(scope: UserScope, name: string): DeclaredServer {
  const { servers, problems } = declarationsOf(scope);
  const server = servers.find((other) => other.name === name);
  if (server) return server;
  const hint = didYouMean(
    name,
    servers.map((other) => other.name),
  );
  throw new ToolError(`No server ${name}.${hint || ` ${problems[0] ?? 'gezel mcp list shows them.'}`}`, 'not-found');
}
