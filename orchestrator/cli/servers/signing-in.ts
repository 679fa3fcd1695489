import { ToolError } from '../../../sdk/errors.js';
import { recordUserAction } from '../../actions/record.js';
import { requireServer } from '../../actions/servers/declarations.js';
import type { RemoteLaunch } from '../../config/servers/declared-server.js';
import { logIn } from '../../mcp/oauth/login.js';
import { StoredLogin } from '../../mcp/oauth/stored-login.js';
import type { Report } from '../command.js';
import type { Invocation } from '../invocation.js';
import { openBrowser } from '../open-browser.js';

export async function signIn(invocation: Invocation): Promise<Report> {
  const { name, launch } = remoteServer(invocation);
  const isNeeded = await logIn(invocation.services, launch, (url) => {
    process.stderr.write(`To sign in to ${name}, open this in a browser on this machine:\n${url.href}\n`);
    openBrowser(url);
  });
  if (!isNeeded) return { json: { name, loggedIn: false }, text: `${name} asks for no login.` };
  const summary = `Signed in to ${name}.`;
  recordUserAction(invocation.services, { kind: 'server.login', tool: 'mcp', summary });
  return { json: { name, loggedIn: true }, text: summary };
}

export function signOut(invocation: Invocation): Report {
  const { name, launch } = remoteServer(invocation);
  new StoredLogin(invocation.services.secrets(), launch.url).remove();
  const summary = `No login to ${name} is stored any more.`;
  recordUserAction(invocation.services, { kind: 'server.logout', tool: 'mcp', summary });
  return { json: { name, loggedIn: false }, text: summary };
}

function remoteServer(invocation: Invocation): { name: string; launch: RemoteLaunch } {
  const name = invocation.argument(1, 'NAME');
  const launch = requireServer(invocation, name).resolve();
  if (launch.type === 'stdio')
    throw new ToolError(`${name} is a local program, which has no login. Give it its key in "env".`);
  return { name, launch };
}
