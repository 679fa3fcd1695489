import picomatch from 'picomatch';

/**
 * One spelling for all the names that some file system treats as the same: letter case, Unicode form,
 * the invisible characters that HFS+ ignores, and the trailing dots and spaces that Windows drops.
 */
export function foldPath(path: string): string {
  if (!/[^!-~]|\.(\/|$)/.test(path)) return path.toLowerCase();
  return path
    .replace(/[\u200c-\u200f\u202a-\u202e\u206a-\u206f\ufeff]/g, '')
    .normalize('NFD')
    .toUpperCase()
    .toLowerCase()
    .replaceAll('ς', 'σ')
    .normalize('NFC')
    .replace(/(?<=[^./ ])[. ]+(?=\/|$)/g, '');
}

/**
 * A rule's `path` as a test of folded, workspace-relative paths. As in `.gitignore`, a pattern without a slash
 * matches at any depth, and one that matches a folder covers everything in it.
 */
export function compilePathPattern(
  pattern: string,
  workspaceRoot: string,
  userHome?: string,
): (folded: string) => boolean {
  const rootPrefix = `${foldPath(workspaceRoot.replaceAll('\\', '/')).replace(/\/$/, '')}/`;
  if (userHome !== undefined && /^~[\\/]/.test(pattern)) {
    // It may name a folder above the workspace, so it is held against the whole path.
    const coversWhole = compilePathPattern(userHome.replace(/[\\/]$/, '') + pattern.slice(1), '/');
    return (folded) => coversWhole(rootPrefix.replace(/^\//, '') + folded);
  }
  const spelled = foldPath(pattern.replaceAll('\\', '/')).replace(/(?<=.)\/+$/, '');
  const relative = spelled.startsWith(rootPrefix) ? spelled.slice(rootPrefix.length) : spelled.replace(/^\.?\//, '');
  if (relative === '' || relative === '.' || relative === '**' || `${spelled}/` === rootPrefix) return () => true;

  const glob = spelled.includes('/') ? relative : `**/${relative}`;
  // Brackets and parentheses are also taken literally, as in the route folders `app/[id]` and `app/(admin)`.
  const literal = glob.replace(/[[\]()]/g, '\\$&');
  const forms = [...new Set([glob, literal])].flatMap((form) => [form, `${form}/**`]);
  const expressions = forms.map((form) => picomatch.makeRe(form, { dot: true, nonegate: true, flags: 's' }));
  return (folded) => expressions.some((expression) => expression.test(folded));
}

/** A test for tool names and hosts, where `*` stands for any run of characters. */
export function compileWildcard(pattern: string): (name: string) => boolean {
  const parts = pattern.split('*').map((part) => part.replace(/[.+?^${}()|[\]\\]/g, '\\$&'));
  const expression = new RegExp(`^${parts.join('.*')}$`, 'i');
  return (name) => expression.test(name);
}
