/** As the OSV database names them. */
export type Ecosystem = 'npm' | 'PyPI' | 'Go' | 'crates.io';

export interface Dependency {
  readonly ecosystem: Ecosystem;
  readonly name: string;
  /** An exact version if it is locked, and else the range that a manifest asks for. */
  readonly version: string;
  readonly isLocked: boolean;
  readonly isDirect?: boolean;
  readonly isDev?: boolean;
  readonly license?: string;
}

export type Table = Readonly<Record<string, unknown>>;

/** These files come in many versions, so a part with another shape than expected counts as empty. */
export function tableOf(value: unknown): Table {
  return typeof value === 'object' && value !== null ? Object.fromEntries(Object.entries(value)) : {};
}

export function listOf(value: unknown): readonly unknown[] {
  return Array.isArray(value) ? value : [];
}

export function stringOf(value: unknown): string | undefined {
  return typeof value === 'string' ? value : undefined;
}

/** A range may be an address with a password in it, which no result should show. */
export function plainRange(range: string | undefined): string {
  return range && /[:/@]/.test(range) ? '(not from a registry)' : range || '*';
}

/** Names on PyPI ignore letter case and the kind of separator. */
export function packageKey({ ecosystem, name }: { ecosystem: string; name: string }): string {
  return `${ecosystem} ${ecosystem === 'PyPI' ? name.toLowerCase().replace(/[-_.]+/g, '-') : name}`;
}

export function versionKey(dependency: { ecosystem: string; name: string; version: string }): string {
  return `${packageKey(dependency)} ${dependency.version.replace(/^v/, '')}`;
}
