import { devNull } from 'node:os';
import { type Exec, type Need, type RunOptions, type RunResult, shorten, ToolError } from '../../../sdk/authoring.js';

export const needsGit: Need = { kind: 'program', anyOf: ['git'], fix: 'Install git 2.31 or later.' };

const defaultTimeoutMs = 30_000;

type Setting = readonly [key: string, value: string];

/** These hold whatever any configuration file says. */
const fixedSettings: readonly Setting[] = [
  ['core.fsmonitor', ''],
  ['core.hooksPath', devNull],
  ['core.askPass', ''],
  ['credential.helper', ''],
  ['gpg.program', ''],
  ['gpg.ssh.program', ''],
  ['gpg.x509.program', ''],
  ['log.showSignature', 'false'],
  // A merge that is made again runs merge drivers, and a submodule has a configuration of its own.
  ['log.diffMerges', 'separate'],
  ['diff.submodule', 'short'],
  ['status.submoduleSummary', 'false'],
  ['submodule.recurse', 'false'],
  ['maintenance.auto', 'false'],
  ['gc.auto', '0'],
  // `git diff` would write the index, even with optional locks off.
  ['diff.autoRefreshIndex', 'false'],
  ['log.follow', 'false'],
  ['core.quotePath', 'false'],
];

/** Keys with a name of the user's choice in them. Each that is set is emptied, which also means false. */
const namedProgram =
  /^(filter\..*\.(clean|smudge|process|required)|diff\.(external|.*\.(command|textconv))|merge\..*\.driver|hook\..*\.(command|event))$/s;

export interface GitOptions {
  /** An absolute path. The default is the workspace root. */
  readonly cwd?: string;
  /** The transports that it may use, such as `https`. The default is none. The caller answers for the address. */
  readonly protocols?: readonly string[];
  /** For each command. */
  readonly timeoutMs?: number;
  /** Further settings, which come before any configuration file too. */
  readonly settings?: readonly Setting[];
  readonly env?: Readonly<Record<string, string>>;
}

/**
 * Git that starts no program which a configuration names, asks nothing and uses no network. It does not judge
 * arguments. Where files are compared, pass `--no-ext-diff`, `--no-textconv` and `--ignore-submodules=dirty`.
 */
export class HardenedGit {
  private constructor(
    private readonly exec: Exec,
    private readonly options: GitOptions,
    private readonly settings: readonly Setting[],
  ) {}

  /** The folder need not be a repository. Open it again after a clone, which brings a new configuration. */
  static async open(exec: Exec, options: GitOptions = {}): Promise<HardenedGit> {
    const keys = await new HardenedGit(exec, options, fixedSettings).list(['config', '--list', '--name-only', '-z']);
    const programs = [...new Set(keys)].filter((key) => namedProgram.test(key));
    if (programs.some((key) => key.includes('\uFFFD')))
      throw new ToolError("A filter or driver in git's configuration has a name that is not UTF-8. Rename it.");
    return new HardenedGit(exec, options, [
      ...(options.settings ?? []),
      ...fixedSettings,
      ...programs.map((key): Setting => [key, '']),
    ]);
  }

  /** Any exit status is a result. */
  async run(args: readonly string[], options: RunOptions = {}): Promise<RunResult> {
    const { cwd, protocols = [], timeoutMs = defaultTimeoutMs } = this.options;
    // Unlike `-c`, this form takes a key with `=` in it, and a git that is too old refuses it.
    const overrides = this.settings.map(([key], index) => `--config-env=${key}=GEZEL_GIT_${index}`);
    const env = {
      ...this.options.env,
      ...Object.fromEntries(this.settings.map(([, value], index) => [`GEZEL_GIT_${index}`, value])),
      GIT_ALLOW_PROTOCOL: protocols.join(':') || 'none',
      GIT_NO_LAZY_FETCH: '1',
      GIT_OPTIONAL_LOCKS: '0',
      GIT_TERMINAL_PROMPT: '0',
      LANGUAGE: 'en',
    };
    const inherit =
      /^(GIT_CONFIG_(GLOBAL|SYSTEM|NOSYSTEM)|GIT_CEILING_DIRECTORIES|GIT_SSL_CA(INFO|PATH)|(https?|no)_proxy)$/i;
    const helper = { program: 'git', args: ['--no-pager', ...overrides, ...args], cwd, env, inherit };
    const result = await this.exec.runHelper(helper, { timeoutMs, ...options });
    if (result.stoppedAt === 'deadline')
      throw new ToolError(`git ${args[0]} did not finish within ${timeoutMs / 1000} s. Ask for less, or allow longer.`);
    if (result.stderr.startsWith('unknown option: --config-env'))
      throw new ToolError(`This git is too old. ${needsGit.fix}`);
    return result;
  }

  /** All the output of a command that has to succeed. */
  async text(args: readonly string[], input?: string): Promise<string> {
    const result = await this.run(args, { input });
    if (result.truncated) throw new ToolError(`git ${args[0]} printed too much. Name fewer commits or paths.`);
    if (result.status !== 0) throw gitFailure(result);
    return result.stdout;
  }

  /** For a command with `-z`. */
  async list(args: readonly string[], input?: string): Promise<string[]> {
    return (await this.text(args, input)).split('\0').filter(Boolean);
  }

  /** The answer to a question to which git may have none. */
  async answer(args: readonly string[]): Promise<string | undefined> {
    const { status, stdout } = await this.run(args);
    return status === 0 ? stdout.trimEnd() : undefined;
  }
}

export function gitFailure({ stderr, status }: RunResult): ToolError {
  const [message = ''] = stderr.trim().split(/\n+usage: /);
  return new ToolError(`git: ${shorten(message.replace(/^(fatal|error): /, ''), 1000) || `exit status ${status}`}`);
}
