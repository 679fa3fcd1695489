import { spawn } from 'node:child_process';
import { ToolError } from '../../../sdk/errors.js';
import type { RemoteLaunch } from '../../config/servers/declared-server.js';
import { logIn } from '../../mcp/oauth/login.js';
import { StoredLogin } from '../../mcp/oauth/stored-login.js';
import type { Report } from '../command.js';
import type { Invocation } from '../invocation.js';
import { hasTerminal } from '../terminal.js';
import { recordUserAction } from '../user-actions.js';
import { declarationsOf, requireServer } from './listing.js';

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

/** `url` is as written, so a login at an address that variables fill in stays until `gezel mcp logout`. */
export function forgetUnusedLogin(invocation: Invocation, url: string): void {
  const isUsed = declarationsOf(invocation).servers.some(({ summary }) => summary === url);
  if (!isUsed && URL.canParse(url)) new StoredLogin(invocation.services.secrets(), url).remove();
}

function remoteServer(invocation: Invocation): { name: string; launch: RemoteLaunch } {
  const name = invocation.argument(1, 'NAME');
  const launch = requireServer(invocation, name).resolve();
  if (launch.type === 'stdio')
    throw new ToolError(`${name} is a local program, which has no login. Give it its key in "env".`);
  return { name, launch };
}

/** The address has been printed, so a failure here needs no word. */
function openBrowser({ href }: URL): void {
  const { BROWSER: chosen } = process.env;
  if (!chosen && !hasTerminal()) return;
  const usual =
    process.platform === 'win32'
      ? ['rundll32', 'url.dll,FileProtocolHandler']
      : [process.platform === 'darwin' ? 'open' : 'xdg-open'];
  const [command = '', ...args] = chosen ? [chosen] : usual;
  spawn(command, [...args, href], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
