import { ToolError } from '../../../sdk/errors.js';
import { StoredLogin } from '../../mcp/oauth/stored-login.js';
import { recordUserAction } from '../record.js';
import type { UserScope } from '../user-scope.js';
import { declarationsOf, requireServer } from './declarations.js';
import { HomeServers } from './home-servers.js';

/** Removes an entry of the home's `mcp.json`, with its stored values. */
export async function removeServer(scope: UserScope, name: string): Promise<string> {
  const home = new HomeServers(scope.services);
  if (!home.entries().has(name)) {
    const { source } = requireServer(scope, name);
    throw new ToolError(
      `${name} is declared by the project, in ${source}. Remove it there, or run: gezel trust --revoke`,
    );
  }
  const { target } = declarationsOf(scope).servers.find((server) => server.name === name) ?? {};
  await home.change(new Map([[name, undefined]]));
  if (target && target.type !== 'stdio') forgetUnusedLogin(scope, target.url);
  const summary = `Removed ${name} from ${home.path}.`;
  return recordUserAction(scope.services, { kind: 'server.removed', tool: 'mcp', summary });
}

/** `url` is as written, so a login at an address that variables fill in stays until `gezel mcp logout`. */
function forgetUnusedLogin(scope: UserScope, url: string): void {
  const isUsed = declarationsOf(scope).servers.some(({ summary }) => summary === url);
  if (!isUsed && URL.canParse(url)) new StoredLogin(scope.services.secrets(), url).remove();
}
