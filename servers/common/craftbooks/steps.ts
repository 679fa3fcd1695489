import { didYouMean, ToolError } from '../../../sdk/authoring.js';
import type { Check } from './checks.js';
import type { Craftbook, ScriptUse, Step, WrittenStep } from './schema.js';

const longestId = 64;

export interface Gate {
  readonly at: 'completion' | 'activation';
  readonly checks: readonly Check[];
  readonly scripts: readonly ScriptUse[];
  readonly onReject?: string;
  readonly onApprove?: string;
  readonly maxAttempts: number;
}

/** The older form has no `at`, is judged on entering the step, and calls its routes `onFail` and `onPass`. */
export function gateOf({ gate }: WrittenStep): Gate | undefined {
  if (!gate) return undefined;
  const { at = 'activation', checks = [], scripts = [], maxAttempts = 4 } = gate;
  const routes = { onReject: gate.onReject ?? gate.onFail, onApprove: gate.onApprove ?? gate.onPass };
  return { at, checks, scripts, maxAttempts, ...routes };
}

/** `onEnter` and `onExit` hold one script or a list. */
export function scriptsOf(uses: ScriptUse | readonly ScriptUse[] | undefined): ScriptUse[] {
  return uses === undefined ? [] : [uses].flat();
}

/** Each step that this one names as a way on, with the field that names it. */
export function routesOf({ next, branches = [], gate, advanceWhen }: WrittenStep): { field: string; to: string }[] {
  const routes = [
    { field: 'next', to: next },
    ...branches.map(({ goto }, index) => ({ field: `branches[${index}].goto`, to: goto })),
    { field: 'advanceWhen.goto', to: advanceWhen?.goto },
    ...(['onReject', 'onApprove', 'onFail', 'onPass'] as const).map((key) => ({
      field: `gate.${key}`,
      to: gate?.[key],
    })),
  ];
  return routes.flatMap(({ field, to }) => (to === undefined ? [] : [{ field, to }]));
}

export function requireStep(book: Craftbook, id: string): Step {
  const step = book.steps.find((candidate) => candidate.id === id);
  if (step) return step;
  throw new ToolError(`${book.name} has no step ${id}.${stepHint(id, book.steps)}`, 'not-found');
}

/** To append to an error about a step that does not exist. */
export function stepHint(wanted: string, steps: readonly Step[]): string {
  const ids = steps.map(({ id }) => id);
  const named = steps.find(({ name }) => name.toLowerCase() === wanted.toLowerCase());
  return `${named ? ` Did you mean ${named.id}?` : didYouMean(wanted, ids)} The steps are: ${ids.join(', ')}.`;
}

/** `fallback` stands in for a name without Latin letters or digits. */
export function slugOf(name: string, fallback: string): string {
  const plain = name.normalize('NFKD').replace(/\p{M}/gu, '').toLowerCase();
  const words = plain.match(/[a-z0-9]+/g) ?? [fallback];
  return words.join('-').slice(0, longestId).replace(/-$/, '');
}

export function freeStepId(name: string, taken: ReadonlySet<string>): string {
  const slug = slugOf(name, 'step');
  let id = slug;
  for (let number = 2; taken.has(id); number++) id = `${slug.slice(0, longestId - `-${number}`.length)}-${number}`;
  return id;
}
