import { isAbsolute, parse, posix } from 'node:path';
import { type Command, type Context, didYouMean, type Files, type Helper, ToolError } from '../../../sdk/authoring.js';
import { knownServers, type ServerDefinition } from './known-servers.js';
import lspSettings from './lsp.settings.js';

const virtualEnvironments = ['.venv', 'venv'];
const workspaceBinFolders = [
  'node_modules/.bin',
  ...virtualEnvironments.flatMap((folder) => [`${folder}/bin`, `${folder}/Scripts`]),
];
const toolchainVariables =
  /^(GO(PATH|ROOT|FLAGS|CACHE|MODCACHE|PROXY|PRIVATE|TOOLCHAIN)|(CARGO|RUSTUP|JAVA|GEM)_HOME|DOTNET_ROOT)$/;

export interface NamedServer extends ServerDefinition {
  readonly name: string;
  /** In lower case, each with its dot. */
  readonly extensions: string[];
}

/** An installed server, and how it is started: as a helper, or as a command that the user has to approve. */
export interface ServerChoice {
  readonly server: NamedServer;
  readonly launch: { readonly helper: Helper } | { readonly command: Command; readonly workspaceFile?: string };
}

/**
 * The server for a file: one that the settings name, else one that starts without asking, else any other.
 * Throws if there is none.
 */
export async function chooseServer(context: Context, path: string, wanted?: string): Promise<ServerChoice> {
  const { servers: configured } = context.settings.section(lspSettings);
  const all = definitions(context);
  const names = all.map(({ name }) => name);
  if (wanted !== undefined && !names.includes(wanted))
    throw new ToolError(`No server ${wanted}.${didYouMean(wanted, names)} There are: ${names.join(', ')}.`, 'invalid');
  const extension = posix.extname(path).toLowerCase();
  const candidates = all.filter(({ name, extensions }) => (wanted ? name === wanted : extensions.includes(extension)));

  let needingApproval: ServerChoice | undefined;
  for (const server of candidates) {
    const choice = (await fromMachine(context, server)) ?? (await fromWorkspace(context.fs, server));
    if (choice && ('helper' in choice.launch || configured[server.name])) return choice;
    needingApproval ??= choice;
    if (!choice && configured[server.name]?.command) throw misconfigured(server);
  }
  if (needingApproval) return needingApproval;
  throw noServerFor(extension || posix.basename(path), candidates);
}

/** Packages in the workspace's virtual environment, found without running its Python. */
export async function sitePackages(fs: Files): Promise<string[]> {
  const found: string[] = [];
  for (const folder of virtualEnvironments) {
    const lib = `${folder}/lib`;
    const versions = (await kindOf(fs, lib)) === 'dir' ? (await fs.list(lib, { includeIgnored: true })).entries : [];
    for (const parent of [`${folder}/Lib`, ...versions.map(({ name }) => `${lib}/${name}`)]) {
      const path = `${parent}/site-packages`;
      if ((await kindOf(fs, path)) === 'dir') found.push(posix.join(fs.root, path));
    }
  }
  return found;
}

function definitions({ settings }: Context): NamedServer[] {
  const { servers: configured } = settings.section(lspSettings);
  return [...new Set([...Object.keys(configured), ...Object.keys(knownServers)])].flatMap((name) => {
    const [known, own] = [knownServers[name], configured[name]];
    const { command, extensions, enabled = true, ...rest } = { ...known, ...own };
    if (!enabled) return [];
    if (!command || !extensions) {
      const hint = didYouMean(name, Object.keys(knownServers));
      throw new ToolError(`lsp.servers.${name} in settings.json needs a command and extensions.${hint}`, 'invalid');
    }
    return {
      ...rest,
      name,
      command,
      extensions: extensions.map((extension) => extension.toLowerCase().replace(/^\.?/, '.')),
      initializationOptions: { ...known?.initializationOptions, ...own?.initializationOptions },
      settings: { ...known?.settings, ...own?.settings },
    };
  });
}

async function fromMachine(context: Context, server: NamedServer): Promise<ServerChoice | undefined> {
  const program = await context.exec.findHelper(server.command);
  if (!program) return undefined;
  // Outside the workspace, where a version manager's shim finds none of its files.
  const cwd = parse(context.fs.root).root;
  if (server.since && (await majorVersionOf(context, { program, args: ['--version'], cwd })) < server.since.major)
    return undefined;
  const invocation = { program, args: server.args ?? [], env: server.env };
  const launch = server.trusted
    ? { helper: { ...invocation, cwd, inherit: toolchainVariables } }
    : { command: invocation };
  return { server, launch };
}

async function fromWorkspace(fs: Files, server: NamedServer): Promise<ServerChoice | undefined> {
  const { command, since, args = [], env } = server;
  const isPath = /[\\/]/.test(command);
  if (since && !isPath && (await installedMajorVersion(fs, since.package)) < since.major) return undefined;
  for (const path of isPath ? [command] : workspaceBinFolders.map((folder) => `${folder}/${command}`)) {
    for (const workspaceFile of [path, `${path}.exe`]) {
      if ((await kindOf(fs, workspaceFile)) !== 'file') continue;
      const program = isAbsolute(path) ? path : `./${posix.normalize(path)}`;
      return { server, launch: { command: { program, args, env }, workspaceFile } };
    }
  }
  return undefined;
}

const programVersions = (): Map<string, { major: number; askedAt: number }> => new Map();
/** After this, an upgrade is noticed. */
const versionKeptMs = 60_000;

async function majorVersionOf({ exec }: Context, helper: Helper): Promise<number> {
  const versions = exec.keep(programVersions);
  const known = versions.get(helper.program);
  if (known && Date.now() - known.askedAt < versionKeptMs) return known.major;
  const { stdout } = await exec.runHelper(helper, { timeoutMs: 20_000 });
  const major = Number(stdout.match(/(\d+)\.\d/)?.[1] ?? 0);
  versions.set(helper.program, { major, askedAt: Date.now() });
  return major;
}

async function installedMajorVersion(fs: Files, name: string): Promise<number> {
  const path = `node_modules/${name}/package.json`;
  if ((await kindOf(fs, path)) !== 'file' || !fs.shows(path)) return 0;
  return Number((await fs.read(path)).toString().match(/"version":\s*"(\d+)/)?.[1] ?? 0);
}

async function kindOf(fs: Files, path: string): Promise<string | undefined> {
  return fs.shows(path, 'look') ? (await fs.stat(path).catch(() => undefined))?.kind : undefined;
}

function programOf({ command, since }: NamedServer): string {
  return since ? `${command} (${since.package} ${since.major} or later)` : command;
}

function misconfigured(server: NamedServer): ToolError {
  return new ToolError(
    `lsp.servers.${server.name} in settings.json names ${programOf(server)}, but there is no such program. Install it, or give its absolute path.`,
    'not-found',
  );
}

function noServerFor(kind: string, candidates: readonly NamedServer[]): ToolError {
  const programs = new Intl.ListFormat('en', { type: 'disjunction' }).format(candidates.map(programOf));
  const fix = candidates.length > 0 ? `Install ${programs}, or name` : 'Name';
  return new ToolError(
    `No language server for ${kind} files was found. ${fix} one under lsp.servers in settings.json.`,
    'not-found',
  );
}
