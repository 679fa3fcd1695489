export const subcommands = ['status', 'log', 'diff', 'show', 'blame', 'branch', 'rev-parse', 'ls-files'] as const;
export type Subcommand = (typeof subcommands)[number];

/**
 * The options that a subcommand may be given, as regular expressions with spaces between them. This is a list of what
 * is allowed, since git also takes any abbreviation of a forbidden option.
 */
interface Options {
  readonly flags: string;
  /** These take a value, attached or as the next argument. */
  readonly valued?: string;
}

const patchFlags = String.raw`-[pu] --patch -U\d+ --unified=\d+ -W --function-context --word-diff(=\w+)? --check --cc -c --patch-with-(stat|raw)`;
const nameFlags = String.raw`--stat(=[\d,]+)? --(num|short)stat --dirstat(=[\w,]+)? --(compact-)?summary --name-(only|status) --raw`;
const silentFlags = '-s --no-patch';
const colorFlags = '--no-color --color=never';
const abbreviation = String.raw`--abbrev(=\d+)? --no-abbrev`;

// `-C` is missing because a copy can be shown against a withheld file that did not change.
const diffFlags = [
  ...[patchFlags, nameFlags, silentFlags, colorFlags, abbreviation],
  String.raw`-[wbRDa] -[MB](\d+%?)? --find-renames(=\d+%?)? --no-renames --minimal --patience --histogram --text`,
  '--ignore-(all-space|space-change|space-at-eol|cr-at-eol|blank-lines) --full-index --no-prefix --relative',
  '--no-ext-diff --no-textconv --pickaxe-regex',
].join(' ');
const diffValued = '-[SG] --diff-(filter|algorithm) --stat-(width|name-width|count) --inter-hunk-context';

const history: Options = {
  flags: [
    diffFlags,
    String.raw`-\d+ -[iEFPgm] --oneline --graph --(pretty|format)=.* --pretty --decorate(=\w+)? --no-decorate --source --parents`,
    '--(no-)?abbrev-commit --relative-date --(no-)?merges --first-parent --reverse --(topo|date|author-date)-order',
    '--all --(branches|tags|remotes)(=.+)? --follow --left-(right|only) --right-only --cherry(-pick|-mark)? --boundary',
    '--ancestry-path --full-history --simplify-(merges|by-decoration) --all-match --invert-grep --regexp-ignore-case',
    String.raw`--(extended|perl)-regexp --fixed-strings --walk-reflogs --no-walk --no-notes --(no-)?mailmap --(min|max)-parents=\d+`,
  ].join(' '),
  valued: `${diffValued} -n --max-count --skip --since --after --until --before --author --committer --grep --date`,
};

const allowed: Readonly<Record<Subcommand, Options>> = {
  status: {
    flags: String.raw`-[sb]+ --short --branch --long --porcelain(=v?[12])? --show-stash -u(no|normal|all)? --untracked-files(=\w+)? --ignored(=\w+)? --(no-)?(renames|ahead-behind)`,
  },
  log: { ...history, valued: `${history.valued} -L` },
  show: history,
  diff: { flags: `${diffFlags} --cached --staged --merge-base --ours --theirs --base`, valued: diffValued },
  blame: {
    flags: `-[blstwefnpc]+ -M --(line-)?porcelain --show-(email|name|number) --root --first-parent ${abbreviation}`,
    valued: '-L --date --since --ignore-rev',
  },
  branch: {
    flags: `-[arvli]+ --all --remotes --verbose --list --show-current --ignore-case --(no-)?(merged|contains)(=.+)? ${colorFlags} ${abbreviation}`,
    valued: '--sort --format --points-at',
  },
  'rev-parse': {
    flags: String.raw`-q --quiet --verify --short(=\d+)? --abbrev-ref(=\w+)? --symbolic(-full-name)? --all --(branches|tags|remotes)(=.+)? --show-(toplevel|prefix|cdup|object-format) --(absolute-)?git-dir --git-common-dir --is-(inside-work-tree|inside-git-dir|bare-repository|shallow-repository)`,
  },
  'ls-files': {
    flags:
      '-[cdmoiust]+ --cached --deleted --modified --others --ignored --unmerged --stage --eol --directory --no-empty-directory --exclude-standard --full-name --deduplicate --error-unmatch',
    valued: '-x --exclude',
  },
};

function isAmong(patterns: string | undefined, option: string): boolean {
  return patterns !== undefined && new RegExp(`^(${patterns.replaceAll(' ', '|')})$`, 's').test(option);
}

export const isFlag = (subcommand: Subcommand, option: string): boolean => isAmong(allowed[subcommand].flags, option);
export const takesValue = (subcommand: Subcommand, name: string): boolean => isAmong(allowed[subcommand].valued, name);

// What an option of diff, log or show makes it print about files.
export const printsPatch = (option: string): boolean => isAmong(patchFlags, option);
export const printsNames = (option: string): boolean => isAmong(`${nameFlags} --stat-.*`, option);
export const printsNothing = (option: string): boolean => isAmong(silentFlags, option);
export const searchesContent = (option: string): boolean => /^-[SGL]/.test(option);
