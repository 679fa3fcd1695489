import * as z from 'zod';
import { type Context, projectArgument, ToolError } from '../../../sdk/authoring.js';
import { parseRemoteAddress } from '../../common/git/remote-address.js';
import githubSettings from '../github.settings.js';
import { Repository } from '../repository.js';

const publicHost = 'github.com';

/** Arguments that every GitHub tool takes. */
export const whichRepository = {
  remote: z.string().optional().describe('The default is origin, or else the first remote on GitHub'),
  project: projectArgument,
};
export type WhichRepository = z.output<z.ZodObject<typeof whichRepository>>;

export interface LinkedRepository {
  readonly local: Repository;
  readonly host: string;
  readonly owner: string;
  readonly repo: string;
  readonly apiUrl: string;
  /** The user's settings name the server, so it may have a private address. */
  readonly isConfigured: boolean;
  readonly token?: string;
  /** How to set the token, as a sentence. */
  readonly tokenFix: string;
}

/** A remote only picks among the servers in the settings, so a repository cannot send a token elsewhere. */
export async function linkedRepository(context: Context, { remote }: WhichRepository): Promise<LinkedRepository> {
  const { settings } = context;
  const local = await Repository.open(context);
  const remotes = await local.remotes();
  if (remote !== undefined && !remotes.includes(remote))
    throw new ToolError(`There is no remote ${remote}. There are: ${remotes.join(', ') || 'none'}.`, 'not-found');
  const servers = new Map(
    Object.entries(settings.section(githubSettings).hosts).map(([name, server]) => [name.toLowerCase(), server]),
  );
  let unknownHost: string | undefined;
  for (const name of remote === undefined ? remotes : [remote]) {
    const address = parseRemoteAddress((await local.git.answer(['remote', 'get-url', '--', name])) ?? '');
    const [, owner, repo] = address?.path.match(/^(\w[\w.-]*)\/(?!\.+$)([\w.-]+)$/) ?? [];
    if (!address || !owner || !repo) continue;
    const host = address.host.replace(/^(ssh|www)\.(?=github\.com$)/, '');
    const server = servers.get(host);
    if (!server && host !== publicHost) {
      unknownHost ??= host;
      continue;
    }
    const apiUrl = server?.apiUrl?.replace(/\/+$/, '') ?? defaultApiUrl(host);
    const isPublic = host === publicHost || apiUrl === defaultApiUrl(publicHost);
    const secrets = isPublic ? ['GITHUB_TOKEN', 'GH_TOKEN'] : ['GH_ENTERPRISE_TOKEN'];
    const token = server?.token ?? secrets.map((secret) => settings.secret(secret)).find(Boolean);
    const tokenFix = server?.token
      ? `The token is github.hosts["${host}"].token in settings.json.`
      : `The user can store a token with: gezel secret set ${secrets[0]}`;
    return { local, host, owner, repo, apiUrl, isConfigured: server !== undefined, token, tokenFix };
  }
  throw new ToolError(
    unknownHost
      ? `The remote is on ${unknownHost}. If that is a GitHub Enterprise server, add "github": {"hosts": {"${unknownHost}": {}}} to settings.json.`
      : 'The repository has no remote on GitHub. `git remote add origin URL` adds one.',
    'not-found',
  );
}

function defaultApiUrl(host: string): string {
  return host === publicHost || host.endsWith('.ghe.com') ? `https://api.${host}` : `https://${host}/api/v3`;
}
