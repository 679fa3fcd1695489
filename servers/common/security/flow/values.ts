import type { Category } from '../finding.js';
import type { FunctionCode } from './code.js';

/** Stands for a part of a text that is not known. */
export const gap = '\0';

const maxOrigins = 12;
const maxTextChars = 400;

/** A function or class in the file. */
export interface Routine {
  readonly id: number;
  /** Its own name and those that it is assigned to. */
  readonly names: string[];
  readonly line: number;
  readonly code?: FunctionCode;
  /** Decorators and base classes. */
  readonly traits: readonly Value[];
  /** The default value of each parameter. */
  readonly fallbacks: readonly (Value | undefined)[];
  readonly parent?: Routine;
}

/** Something that a value was made from and that the file does not fix: a parameter, a global, a call's result. */
export interface Origin {
  /** Such as `req.query.id`. */
  readonly label: string;
  readonly line: number;
  readonly parameter?: { readonly routine: Routine; readonly index: number; readonly name: string };
  /** The value is just this, so a member of the value is a member of this. */
  readonly isExact?: boolean;
  /** The kinds of use for which it was escaped or checked on the way. */
  readonly safeFor?: readonly Category[];
  /** A function on the way whose effect on it is not known. */
  readonly through?: string;
}

/** What is known about the value of an expression. */
export interface Value {
  readonly origins: readonly Origin[];
  /** With imports and aliases resolved: `child_process.exec`. One that the file declares itself starts with `~`. */
  readonly name?: string;
  /** As written where it is passed or assigned. */
  readonly spelled?: string;
  /** Its text, with `gap` for what is not known; also `true` or `10`. */
  readonly text?: string;
  readonly isString?: boolean;
  readonly fields?: ReadonlyMap<string, Value>;
  readonly items?: readonly Value[];
  readonly routine?: Routine;
  /** The import that it is, or is reached from. */
  readonly module?: string;
  /** The call that returned it. */
  readonly call?: CallSite;
}

export interface CallSite {
  readonly callee: Value;
  readonly name: string;
  readonly spelled: string;
  /** The last part of the name. */
  readonly method: string;
  readonly receiver?: Value;
  readonly args: readonly Value[];
  readonly named: ReadonlyMap<string, Value>;
  readonly line: number;
  readonly within?: Routine;
}

export const harmless: Value = { origins: [] };

export function originsOf(values: readonly Value[]): Origin[] {
  const unique = new Map<string, Origin>();
  for (const origin of values.flatMap(({ origins }) => origins)) {
    const key = `${origin.label} ${origin.safeFor} ${origin.through !== undefined}`;
    if (!unique.has(key)) unique.set(key, origin);
  }
  const origins = [...unique.values()];
  return origins.length > maxOrigins ? origins.slice(-maxOrigins) : origins;
}

/** A value that is made from these, and is none of them. */
export function derivedFrom(values: readonly Value[], change: Partial<Origin> = {}): Value {
  return { origins: originsOf(values).map((origin) => ({ ...origin, isExact: false, ...change })) };
}

export function eitherOf(values: readonly Value[]): Value {
  const leading = values.find(({ origins }) => origins.length > 0) ?? values.find((value) => value !== harmless);
  if (!leading || values.every((value) => value === leading)) return leading ?? harmless;
  const isOneText = values.every(({ text }) => text === leading.text);
  const text = isOneText || leading.text === undefined ? leading.text : leading.text + gap;
  return { ...leading, text, origins: originsOf(values) };
}

export function madeSafe(origin: Origin, uses: readonly Category[]): Origin {
  return { ...origin, safeFor: [...new Set([...(origin.safeFor ?? []), ...uses])] };
}

/** What follows `https://host/`, `/path` or `${base}/` cannot choose the host. */
const fixedHost = /^(\w+:\/\/[^/?]+[/?]|\/[^/\0]|\0+[/?])/;

export function concatenation(parts: readonly Value[]): Value {
  let text = '';
  const pieces = parts.map((part) => {
    const isPastHost = fixedHost.test(text);
    text = (text + (part.text ?? gap)).slice(0, maxTextChars);
    return isPastHost ? { origins: part.origins.map((origin) => madeSafe(origin, ['ssrf'])) } : part;
  });
  return { ...derivedFrom(pieces), text, isString: true };
}

/** `suffix` is `.name`, or an accessor such as `.get('name')`. */
export function originsOfMember(origins: readonly Origin[], suffix: string, line: number): Origin[] {
  return origins.map((origin) => {
    if (!origin.isExact || origin.label.length > 100) return origin;
    return { ...origin, label: origin.label + suffix, line };
  });
}

/** A string that is written out in the file, whole. */
export function constantOf(value: Value | undefined): string | undefined {
  return value?.isString && value.origins.length === 0 && !value.text?.includes(gap) ? value.text : undefined;
}

/** A keyword argument, or a field of an options object. */
export function optionOf(call: CallSite, name: string): Value | undefined {
  return call.named.get(name) ?? call.args.findLast(({ fields }) => fields?.has(name))?.fields?.get(name);
}
