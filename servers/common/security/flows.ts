import { type Flow, targetOf } from './facts.js';
import type { Finding } from './finding.js';
import type { Dialect } from './flow/code.js';
import type { Observations } from './flow/interpreter.js';
import type { CallSite, Origin, Routine, Value } from './flow/values.js';
import { javascriptSinks, markupTargets } from './rules/javascript-sinks.js';
import { pythonSinks } from './rules/python-sinks.js';
import { type Harm, type HarmId, harms, isBuiltText, unlessStructured } from './rules/sink.js';
import { sourceOf } from './rules/sources.js';

/** A file, as the rules see it. */
export interface Reading {
  readonly dialect: Dialect;
  readonly seen: Observations;
  /** The functions that serve a route. */
  readonly handlers: ReadonlySet<Routine>;
}

interface Arrival {
  readonly value: Value;
  readonly to: Flow['to'];
}

/** The steps that could be part of a path from a request to a sink, and the sinks that are suspect without one. */
export function findFlows(reading: Reading): { flows: Flow[]; suspects: Finding[] } {
  const atSinks = sinkArrivals(reading);
  const arrivals = [...atSinks, ...reading.seen.calls.flatMap((call) => callArrivals(call, reading))];
  const flows = arrivals.flatMap(({ value, to }) =>
    value.origins.flatMap((origin) => {
      const from = startOf(origin, reading);
      return from ? [{ from, to, safeFor: origin.safeFor, through: origin.through }] : [];
    }),
  );
  return { flows, suspects: atSinks.flatMap(suspicionOf) };
}

/** One finding for each line that reads from a request. */
export function findSources({ seen, dialect, handlers }: Reading): Finding[] {
  const byLine = new Map<number, Set<string>>();
  for (const origin of seen.reads) {
    const source = sourceOf(origin, dialect, handlers);
    if (source?.isCertain) byLine.set(origin.line, (byLine.get(origin.line) ?? new Set()).add(source.label));
  }
  return [...byLine].map(([line, labels]) => ({
    rule: 'untrusted-input',
    category: 'taint-source',
    severity: 'info',
    line,
    message: `Reads ${[...labels].slice(0, 4).join(', ')}.`,
  }));
}

function sinkArrivals({ seen, dialect, handlers }: Reading): Arrival[] {
  const arrivals: Arrival[] = [];
  const add = (harm: HarmId, label: string, line: number, value: Value | undefined): void => {
    if (value) arrivals.push({ value, to: { harm, label, line } });
  };
  for (const call of seen.calls) {
    for (const { harm, callee, inputs } of dialect === 'python' ? pythonSinks : javascriptSinks) {
      if (!callee.test(call.name)) continue;
      for (const value of inputs?.(call) ?? [call.args[0]]) add(harm, call.spelled, call.line, value);
    }
  }
  for (const { target, value, line } of seen.bindings)
    if (markupTargets.test(target)) add('markup', target, line, value);
  for (const { value, line, within } of dialect === 'python' ? seen.returns : []) {
    if (!within || !handlers.has(within) || !returnsHtml(within, seen)) continue;
    // In `return body, 404` the first item is the body.
    const body = value.items?.[1]?.text?.match(/^\d{3}$/) ? value.items[0] : value;
    const isText = body?.isString || body?.origins.every(({ isExact }) => isExact);
    if (isText) add('response', 'the response', line, unlessStructured(body));
  }
  return arrivals;
}

/** Flask sends a returned string as HTML, and FastAPI only when told to. */
function returnsHtml({ traits }: Routine, { imports }: Observations): boolean {
  const isDeclared = traits.some(({ call }) => call?.named.get('response_class')?.name?.endsWith('HTMLResponse'));
  return isDeclared || [...imports].some((module) => /^(flask|quart)\b/.test(module));
}

function callArrivals(call: CallSite, { dialect }: Reading): Arrival[] {
  const isOwnMethod = /^(this|self)\.\w+$/.test(call.spelled);
  if (!isOwnMethod && !call.callee.routine && call.callee.module === undefined) return [];
  const callee = isOwnMethod ? { name: call.method } : targetOf(call.callee, dialect === 'python');
  return [...call.args.entries(), ...call.named].flatMap(([slot, value]) => {
    const to = { label: call.spelled, line: call.line, callee, slot };
    if (!value.fields) return [{ value, to }];
    return [...value.fields].map(([key, inner]) => ({
      value: inner,
      to: { ...to, field: key.startsWith('...') ? undefined : key },
    }));
  });
}

function startOf(origin: Origin, { dialect, handlers }: Reading): Flow['from'] | undefined {
  const { label, line, parameter } = origin;
  const source = sourceOf(origin, dialect, handlers);
  if (source) return { ...source, line };
  if (!parameter) return undefined;
  const field = label.slice(parameter.name.length).match(/^\.(\w+)(?![\w(])/)?.[1];
  return { label, line, routine: parameter.routine.id, index: parameter.index, field };
}

function suspicionOf({ value, to: { harm: id, label, line } }: Arrival): Finding[] {
  if (id === undefined) return [];
  const { category, unproven, advice }: Harm = harms[id];
  const isOpen = value.origins.some(({ safeFor }) => !safeFor?.includes(category));
  if (!isOpen || !unproven || (unproven === 'built' && !isBuiltText(value))) return [];
  const what = isBuiltText(value) ? 'Text built from variables' : 'A variable';
  const message = `${what} reaches ${label}; no path from a request was found. ${advice}`;
  return [{ rule: id, category, severity: 'medium', line, message }];
}
