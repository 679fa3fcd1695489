import { messageOf, nearestNames } from '../../../sdk/authoring.js';
import { compile } from '../../../sdk/script/checks/patterns.js';
import { checkSchema } from './checks.js';
import { unfilledIn } from './placeholders.js';
import { advanceWhenSchema, type Craftbook, documentSchema, gateSchema, type Step, stepSchema } from './schema.js';
import { routesOf } from './steps.js';
import { placedSteps } from './validate.js';

/** What is legal in a book but probably not meant, as sentences. */
export function warningsAbout(book: Craftbook): string[] {
  const warnings = [...slips('', book, documentSchema.shape), ...endingWarnings(book)];
  for (const [index, { matcher }] of (book.hooks ?? []).entries())
    warnings.push(...badPattern(`hooks[${index}].matcher`, matcher));
  for (const { place, step } of placedSteps(book)) {
    warnings.push(
      ...slips(`${place}.`, step, stepSchema.shape),
      ...slips(`${place}.advanceWhen.`, step.advanceWhen, advanceWhenSchema.shape),
      ...gateWarnings(`${place}.gate`, step),
    );
    if (step.spawnFanout && !book.spawn) warnings.push(`${place} has spawnFanout, but the book has no spawn.`);
  }
  return warnings;
}

function gateWarnings(place: string, { gate }: Step): string[] {
  if (!gate) return [];
  const warnings = slips(`${place}.`, gate, gateSchema.shape);
  if (!gate.at && !gate.onFail && !gate.onPass)
    warnings.push(
      `${place} has no "at", so it is judged on entering the step. To guard leaving it, add at: completion.`,
    );
  for (const [index, check] of (gate.checks ?? []).entries()) {
    const fields = checkSchema.options.find(({ shape }) => shape.kind.value === check.kind)?.shape ?? {};
    warnings.push(
      ...slips(`${place}.checks[${index}].`, check, fields),
      ...badPattern(`${place}.checks[${index}].pattern`, check.pattern, check.flags),
    );
  }
  return warnings;
}

/** Unknown fields are kept, so a misspelt one would silently do nothing. */
function slips(place: string, holder: object | undefined, known: object): string[] {
  const unknown = Object.keys(holder ?? {}).filter((field) => !Object.hasOwn(known, field));
  return unknown.flatMap((field) =>
    nearestNames(field, Object.keys(known), 1).map((meant) => `${place}${field} has no effect. Did you mean ${meant}?`),
  );
}

function badPattern(place: string, pattern: unknown, flags?: unknown): string[] {
  if (typeof pattern !== 'string' || unfilledIn(pattern).length > 0) return [];
  try {
    compile(pattern, typeof flags === 'string' ? flags : '');
    return [];
  } catch (error) {
    return [`${place} cannot be used: ${messageOf(error)}.`];
  }
}

function endingWarnings({ steps, entryStepId }: Craftbook): string[] {
  if (!steps.some(({ terminal }) => terminal)) return ['No step is terminal, and only a terminal step ends a task.'];
  const leadsTo = (id: string): boolean =>
    steps.some((step) => step.id !== id && routesOf(step).some(({ to }) => to === id));
  return steps
    .filter(({ id }: Step, index) => steps[index - 1]?.terminal && id !== entryStepId && !leadsTo(id))
    .map(({ id }) => `No route leads to ${id}, since the step before it is terminal.`);
}
