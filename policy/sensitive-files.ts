/** Names that may be key files, for a program that takes globs. `isKeyFile` has the last word. */
export const keyFileGlobs = [
  '.env*',
  'id_*',
  '*.pem',
  '*.key',
  '*.p12',
  '*.pfx',
  '*.ppk',
  '.netrc',
  '.git-credentials',
];

const keyFile = /(^|\/)(\.env(\.[^/]*)?|id_[^/]*|[^/]*\.(pem|key|p12|pfx|ppk)|\.netrc|\.git-credentials)$/;
const harmlessTwin = /\.(example|sample|template|dist|pub|md|[cm]?[jt]sx?|py|go|rs|java|rb|php|cs|c|h|cpp|sql|csv)$/;

const runsCodeLater = new RegExp(
  [
    String.raw`(^|/)\.(git|gezel|husky)(/|$)`,
    String.raw`(^|/)(\.envrc|\.?mcp\.json|\.claude\.json)$`,
    String.raw`(^|/)\.vscode/tasks\.json$`,
    String.raw`(^|/)\.(claude|codex|cursor|gemini)/([^/]*\.(jsonc?|toml)$|hooks(/|$))`,
  ].join('|'),
);

/** Files that usually hold credentials. Takes a folded path. */
export function isKeyFile(folded: string): boolean {
  return keyFile.test(folded) && !harmlessTwin.test(folded);
}

/** Files that another program acts on by itself, so that writing one amounts to running a command. */
export function canRunCode(folded: string): boolean {
  return runsCodeLater.test(folded);
}
