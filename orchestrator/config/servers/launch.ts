import { resolve } from 'node:path';
import { unescape as percentDecode } from 'node:querystring';
import type { LocalTarget, RemoteTarget, Target } from '../../../registry/servers/entry.js';
import { startsGezel } from '../../../registry/servers/self.js';
import { ToolError } from '../../../sdk/errors.js';
import { expandTilde, type Home } from '../home.js';
import type { Launch, RemoteLaunch } from './declared-server.js';
import type { Variables } from './variables.js';

/** Stands for a secret's value until the server starts. */
export const unreadSecret = '<secret>';

export const selfExplanation = 'This is Gezel itself, which does not front itself.';

/** With a home of its own it is another gateway, which can be fronted like any server. */
export function isThisGezel(target: Target, home: Home, workspaceRoot: string): boolean {
  if (target.type !== 'stdio' || !startsGezel(target)) return false;
  const { GEZEL_HOME: named } = target.env;
  return !named || named.includes('${') || inWorkspace(named, workspaceRoot) === home.path;
}

export function envFilePath(target: Target, variables: Variables): string | undefined {
  if (target.type !== 'stdio' || !target.envFile) return undefined;
  return inWorkspace(variables.fillText(target.envFile), variables.workspaceRoot);
}

/** Of a remote target that is filled in but for its secrets. A secret in the host could lead anywhere, so then there is none. */
export function originOf(target: Target): string | undefined {
  if (target.type === 'stdio' || target.url.match(/^([a-z]+:\/\/)?[^/?#]*/i)?.[0].includes(unreadSecret))
    return undefined;
  return new URL(remoteLaunch(target).url).origin;
}

function inWorkspace(path: string, workspaceRoot: string): string {
  return resolve(workspaceRoot, expandTilde(path));
}

/** Takes a target whose variables are filled in. */
export function toLaunch(target: Target, workspaceRoot: string, fromEnvFile: LocalTarget['env']): Launch {
  if (target.type === 'stdio') {
    const { command, args, env, cwd = '.' } = target;
    return {
      type: 'stdio',
      command: expandTilde(command),
      args,
      env: { ...fromEnvFile, ...env },
      cwd: inWorkspace(cwd, workspaceRoot),
    };
  }
  return remoteLaunch(target);
}

/** Empty headers are left out: an unset `${TOKEN:-}` means none. */
function remoteLaunch(target: RemoteTarget): RemoteLaunch {
  if (!/^https?:\/\//i.test(target.url) || !URL.canParse(target.url))
    throw new ToolError('The "url" must be a whole address that starts with http:// or https://.', 'invalid');
  const headers = Object.entries(target.headers).map(([name, value]) => [name, value.trim()] as const);
  const [broken] = headers.find(([, value]) => /[^\t\x20-\x7e\x80-\xff]/.test(value)) ?? [];
  if (broken)
    throw new ToolError(
      `The header ${broken} holds a line break or another character that HTTP cannot carry.`,
      'invalid',
    );
  const sent = Object.fromEntries(headers.filter(([, value]) => !/^(Bearer)?$/.test(value)));
  return withLoginAsHeader({ ...target, headers: sent });
}

/** `fetch` takes no URL with a user name in it. */
function withLoginAsHeader(launch: RemoteLaunch): RemoteLaunch {
  const url = new URL(launch.url);
  if (!url.username && !url.password) return launch;
  const login = Buffer.from(percentDecode(`${url.username}:${url.password}`)).toString('base64');
  [url.username, url.password] = ['', ''];
  const hasOwn = Object.keys(launch.headers).some((name) => name.toLowerCase() === 'authorization');
  return {
    ...launch,
    url: url.href,
    headers: { ...launch.headers, ...(!hasOwn && { Authorization: `Basic ${login}` }) },
  };
}
