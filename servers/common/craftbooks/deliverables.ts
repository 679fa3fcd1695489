import { posix } from 'node:path';
import { didYouMean, ToolError } from '../../../sdk/authoring.js';
import type { Check, Sniff } from './checks.js';
import type { Deliverable, ScriptUse, Step } from './schema.js';

interface Kind {
  readonly minBytes?: number;
  /** What a finished file of this kind looks like at a glance. */
  readonly sniff?: Sniff;
  checks?(file: string): Check[];
  scripts?(file: string): ScriptUse[];
}

const standard = (name: string, inputs: Record<string, unknown>): ScriptUse => ({ name, scope: 'standard', inputs });

const contains = (file: string, pattern: string, label: string): Check => ({
  kind: 'contains',
  file,
  pattern,
  flags: 'i',
  label,
});

const heading = (file: string): Check[] => [contains(file, '(?:^|\\n)#{1,3}\\s+\\S', 'a Markdown heading')];

const parses = (file: string): Check[] => [
  ...(file.endsWith('.py') ? [] : [{ kind: 'esmImports', file } as const]),
  { kind: 'sourceParses', file },
];

const page = {
  sniff: 'html-complete',
  checks: (file) => [{ kind: 'htmlLint', file }],
  scripts: (file) => [standard('checkHtmlComplete', { file })],
} satisfies Kind;

const game = {
  ...page,
  sniff: 'html-game',
  scripts: (file) => [standard('checkHtmlGame', { file }), standard('checkJsParses', { file })],
} satisfies Kind;

const kinds = {
  'html-page': { ...page, minBytes: 800 },
  'html-marketing-site': {
    ...page,
    minBytes: 1200,
    checks: (file) => [...page.checks(file), { kind: 'cssMinBytes', file, bytes: 600 }],
  },
  'html-game': { ...game, minBytes: 1500 },
  'html-multiscreen-game': {
    ...game,
    minBytes: 2500,
    checks: (file) => [
      ...page.checks(file),
      contains(file, 'game.?over|victory|defeat|you (?:win|won|lose|lost)|the end', 'an ending, such as "Game over"'),
      contains(file, 'restart|retry|replay|(?:play|try).?again|new.?game', 'a way to restart, such as "Play again"'),
    ],
  },
  'markdown-notes': { minBytes: 120, sniff: 'nonempty' },
  'markdown-doc': { minBytes: 500, sniff: 'nonempty', checks: heading },
  'markdown-report': { minBytes: 1500, sniff: 'nonempty', checks: heading },
  json: { minBytes: 2, sniff: 'json-valid' },
  'yaml-spec': { minBytes: 200, sniff: 'nonempty' },
  'data-file': { minBytes: 120, sniff: 'data-table' },
  'code-module': { minBytes: 200, sniff: 'nonempty', checks: parses },
  'code-with-tests': {
    minBytes: 300,
    sniff: 'nonempty',
    checks: (file) => [...parses(file), contains(file, '\\b(?:test|assert|expect|describe\\b|it\\s*\\()', 'tests')],
  },
  'security-report': {
    minBytes: 1500,
    sniff: 'nonempty',
    scripts: (file) => [
      standard('checkSecurityReport', { file, findings: posix.join(posix.dirname(file), 'findings.json') }),
    ],
  },
  'slide-deck': {
    minBytes: 600,
    sniff: 'nonempty',
    checks: (file) => [
      contains(file, '(?:^|\\n)(?:---|#{1,2}\\s)|<section|\\bslide', 'slides: headings, --- or <section>'),
    ],
  },
  'audio-file': { minBytes: 1000 },
  'generic-file': { minBytes: 80, sniff: 'nonempty' },
  'image-set': {
    checks: (dir) => [{ kind: 'fileCount', ext: ['png', 'jpg', 'jpeg', 'webp', 'gif', 'svg'], min: 3, dir }],
  },
} satisfies Record<string, Kind>;

type KindName = keyof typeof kinds;

/** File endings and short words. */
const otherNames: readonly (readonly [RegExp, KindName])[] = [
  [/^(html?|page)$/, 'html-page'],
  [/^(md|markdown|doc)$/, 'markdown-doc'],
  [/^json$/, 'json'],
  [/^ya?ml$/, 'yaml-spec'],
  [/^([ct]sv|data)$/, 'data-file'],
  [/^([cm]?[jt]sx?|py|code)$/, 'code-module'],
  [/^(mp3|wav|ogg|m4a|flac|opus|audio)$/, 'audio-file'],
  [/^game$/, 'html-game'],
  [/^report$/, 'markdown-report'],
  [/^notes$/, 'markdown-notes'],
  [/^tests?$/, 'code-with-tests'],
];

const keptForArtifacts = ['minBytes', 'fileCount', 'sniff', 'contains'];

/** Why a deliverable cannot have that kind, if it cannot. */
export function kindProblem(kind: string): string | undefined {
  if (kindCalled(kind)) return undefined;
  const names = Object.keys(kinds);
  return `"${kind}" is not a kind of deliverable.${didYouMean(kind, names)} The kinds are: ${names.join(', ')}.`;
}

/** The step with the deliverable's gate and `advanceWhen`, in place of any that it has. */
export function withDeliverable(step: Step, deliverable: Deliverable): Step {
  const { gate, advanceWhen, ...rest } = step;
  return expandDeliverable({ ...rest, deliverable });
}

/** Turns `deliverable` into a completion gate and `advanceWhen`. Where the step spells one of them out, that stays. */
export function expandDeliverable({ deliverable, ...step }: Step): Step {
  if (!deliverable) return step;
  const { path: file, artifact, requireChange, maxAttempts = 3 } = deliverable;
  const name = kindOf(deliverable);
  const kind: Kind = kinds[name];
  const scripts = artifact ? [] : (kind.scripts?.(file) ?? []);
  const checks = checksFor(name, deliverable, scripts.length > 0);
  step.gate ??= { at: 'completion', checks, ...(scripts.length > 0 && { scripts }), onReject: step.id, maxAttempts };
  if (step.terminal || name === 'image-set') return step;
  step.advanceWhen ??= {
    file,
    minBytes: 1,
    ...(kind.sniff && { sniff: kind.sniff }),
    ...(requireChange && { requireChange }),
    ...(artifact && { artifact }),
  };
  return step;
}

function checksFor(name: KindName, deliverable: Deliverable, hasScripts: boolean): Check[] {
  const kind: Kind = kinds[name];
  const { path: file, minBytes: bytes = kind.minBytes } = deliverable;
  const checks: Check[] = [];
  if (bytes !== undefined && name !== 'image-set') checks.push({ kind: 'minBytes', file, bytes });
  // A kind's scripts test all that its sniff does.
  if (kind.sniff && !hasScripts) checks.push({ kind: 'sniff', file, sniff: kind.sniff });
  checks.push(...(kind.checks?.(file) ?? []));
  if (deliverable.execute && name.startsWith('code-')) checks.push({ kind: 'nodeRuns', file });
  if (name === 'data-file' || name === 'json') checks.push(...shapeChecks(deliverable));
  if (!deliverable.artifact) return checks;
  return checks.filter((check) => keptForArtifacts.includes(check.kind)).map((check) => ({ ...check, artifact: true }));
}

function shapeChecks({ path: file, columns, minRows }: Deliverable): Check[] {
  if (!columns?.length && minRows === undefined) return [];
  const rows = minRows === undefined ? {} : { minRows };
  const fields = (columns ?? []).map((name) => ({ name }));
  if (/\.json$/i.test(file)) return [{ kind: 'recordSchema', file, fields, allowExtraFields: true, ...rows }];
  return [{ kind: /\.md$/i.test(file) ? 'tableShape' : 'csvShape', file, requiredColumns: columns ?? [], ...rows }];
}

function kindOf({ path, kind }: Deliverable): KindName {
  if (kind !== undefined) {
    const named = kindCalled(kind);
    if (named) return named;
    throw new ToolError(`${kindProblem(kind)}`, 'invalid');
  }
  if (/\.(test|spec)\./i.test(posix.basename(path))) return 'code-with-tests';
  return kindCalled(posix.extname(path).slice(1)) ?? 'generic-file';
}

function kindCalled(word: string): KindName | undefined {
  const name = word.trim().toLowerCase();
  return isKindName(name) ? name : otherNames.find(([pattern]) => pattern.test(name))?.[1];
}

function isKindName(name: string): name is KindName {
  return Object.hasOwn(kinds, name);
}
