import { devNull } from 'node:os';
import { type Context, hostOf, parseHttpUrl, ToolError } from '../../sdk/authoring.js';
import { gitFailure, HardenedGit } from '../common/git/hardened-git.js';

export const cloneTimeoutMs = 10 * 60_000;

const advertisement = '/info/refs?service=git-upload-pack';
/** From this version on, git can be held to the addresses that were checked. */
const pinsFrom = 37;

/** A stranger's repository, at an address that the policy and the address rules have let through. */
export class Remote {
  private constructor(
    private readonly context: Context,
    readonly url: string,
    private readonly settings: readonly (readonly [string, string])[],
  ) {}

  /** Redirects are followed here, where each hop is judged. Git follows none, and looks up no name. */
  static async at(context: Context, address: string): Promise<Remote> {
    const { origin, pathname } = parseHttpUrl(address);
    const asked = origin + pathname.replace(/\/+$/, '');
    const options = { headers: { 'git-protocol': 'version=2' }, maxBytes: 4096, truncate: true };
    const { status, url: reached } = await context.net.request(asked + advertisement, options);
    if (status !== 200 || !reached.endsWith(advertisement)) {
      throw new ToolError(
        `${asked} is not a public git repository (HTTP ${status}). Check the address. No login is sent, so the user has to clone a private one; workingDir in update_project then points a project at it.`,
        'not-found',
      );
    }

    const url = new URL(reached.slice(0, -advertisement.length));
    const route = await context.net.route(url.href);
    if ('proxy' in route) return new Remote(context, url.href, [['http.proxy', route.proxy.href]]);
    const port = url.port || (url.protocol === 'https:' ? '443' : '80');
    const addresses = route.addresses.map((ip) => (ip.includes(':') ? `[${ip}]` : ip));
    const isLiteral = route.addresses.includes(hostOf(url));
    if (!isLiteral) await requirePinning(context);
    const pins = isLiteral ? [] : [['http.curloptResolve', `${url.hostname}:${port}:${addresses.join(',')}`] as const];
    return new Remote(context, url.href, [['http.proxy', ''], ...pins]);
  }

  /** Links become plain files, so that nothing in the clone leads out of it. */
  async clone(folder: string, dest: string, options: readonly string[]): Promise<void> {
    this.context.progress(`Cloning ${this.url}`);
    const safely = ['--quiet', '--template=', '--no-recurse-submodules', '--config=core.symlinks=false'];
    const result = await (await this.git(folder)).run(['clone', ...safely, ...options, '--', this.url, dest]);
    if (result.status !== 0) throw gitFailure(result);
  }

  /** Without the user's configuration and `.netrc`, whose logins and rewrites are not meant for a model's choice of address. */
  git(folder: string): Promise<HardenedGit> {
    return HardenedGit.open(this.context.exec, {
      cwd: folder,
      protocols: [new URL(this.url).protocol.slice(0, -1)],
      timeoutMs: cloneTimeoutMs,
      settings: [
        ...this.settings,
        ['http.followRedirects', 'false'],
        ['core.protectHFS', 'true'],
        ['core.protectNTFS', 'true'],
      ],
      env: { GIT_CONFIG_GLOBAL: devNull, HOME: devNull, USERPROFILE: devNull, no_proxy: '', NO_PROXY: '' },
    });
  }
}

async function requirePinning({ exec }: Context): Promise<void> {
  const { stdout } = await exec.runHelper({ program: 'git', args: ['--version'] });
  const [major = 0, minor = 0] = stdout.match(/\d+/g)?.map(Number) ?? [];
  if (major === 2 && minor < pinsFrom)
    throw new ToolError(`This git cannot be held to a checked address. Install git 2.${pinsFrom} or later.`);
}
