import { type Context, type RunResult, shorten, ToolError } from '../../../sdk/authoring.js';
import type { Finding, Severity } from '../../common/security/finding.js';
import { maskSecrets } from '../../common/security/secrets.js';

export const sources = ['builtin', 'semgrep', 'osv', 'gitleaks'] as const;
export type Source = (typeof sources)[number];

export interface ReportedFinding extends Omit<Finding, 'category'> {
  readonly source: Source;
  readonly path: string;
  /** One of the built-in categories, `dependency` or `other`. */
  readonly category: string;
}

export interface Advisory {
  readonly id: string;
  readonly severity: Severity;
  readonly summary: string;
  readonly fixedIn?: string;
}

export interface ScanResult {
  readonly findings: readonly (ReportedFinding & { readonly hash?: string })[];
  /** By `versionKey`. A package that is missing here was not checked. */
  readonly advisories?: Readonly<Record<string, readonly Advisory[]>>;
  /** What it could not do, as a clause. */
  readonly caveat?: string;
}

/** An outside program that is used when it is installed. */
export interface Scanner {
  readonly source: Source;
  readonly program: string;
  /** The hosts that it contacts, and why. */
  contacts(context: Context): readonly { readonly host: string; readonly purpose: string }[];
  /** Throws a `ToolError` that says why it gave no result. */
  scan(context: Context, lockFiles: readonly string[]): Promise<ScanResult>;
}

export const scannerTimeoutMs = 5 * 60_000;
const maxReportBytes = 64 * 1024 * 1024;

/** The scanner gets no credentials from the environment, only what it needs to reach the network. */
export function runScanner({ exec }: Context, program: string, args: readonly string[]): Promise<RunResult> {
  const inherit = /^((https?|no)_proxy|SSL_CERT_(FILE|DIR)|REQUESTS_CA_BUNDLE|OSV_SCANNER_LOCAL_DB_CACHE_DIRECTORY)$/i;
  // semgrep lists files with git, which would start the file monitor that the repository names.
  const env = { GIT_CONFIG_COUNT: '1', GIT_CONFIG_KEY_0: 'core.fsmonitor', GIT_CONFIG_VALUE_0: '' };
  return exec.runHelper({ program, args, env, inherit }, { timeoutMs: scannerTimeoutMs, keepBytes: maxReportBytes });
}

export function scannerFailure({ stoppedAt, status, stderr }: RunResult, reason?: string): ToolError {
  if (stoppedAt) return new ToolError(`it was stopped at its ${stoppedAt === 'deadline' ? 'time' : 'output'} limit`);
  const lastLine = reason ?? stderr.trim().split('\n').at(-1) ?? '';
  return new ToolError(`it gave no usable report (exit status ${status}). ${safeLine(lastLine)}`.trim());
}

export function parseJson(text: string | undefined): unknown {
  try {
    return JSON.parse(text ?? '');
  } catch {
    return undefined;
  }
}

/** A scanner's own words, as one short line without secrets. */
export function safeLine(text: string): string {
  return shorten(maskSecrets(text).replace(/\s+/g, ' ').trim(), 240);
}

/** A path as a scanner printed it, from the workspace root. */
export function pathInWorkspace(reported: string, { fs }: Context): string {
  const path = reported.startsWith(fs.root) ? reported.slice(fs.root.length + 1) : reported;
  return path.replaceAll('\\', '/').replace(/^\.\//, '');
}
