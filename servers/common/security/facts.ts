import type { Category, Finding } from './finding.js';
import type { Value } from './flow/values.js';
import type { HarmId } from './rules/sink.js';

/** A function, class or router: one of this file, or an imported one. */
export interface Target {
  readonly module?: string;
  readonly name: string;
  readonly routine?: number;
}

/** One step of a value, inside one function. Steps are joined into paths when they are asked for. */
export interface Flow {
  /** A request, or else the parameter at `index` of `routine`. */
  readonly from: {
    readonly label: string;
    readonly line: number;
    readonly isCertain?: boolean;
    readonly routine?: number;
    readonly index?: number;
    readonly field?: string;
  };
  /** A sink, or else the argument `slot` of a call. */
  readonly to: {
    readonly label: string;
    readonly line: number;
    readonly harm?: HarmId;
    readonly callee?: Target;
    readonly slot?: number | string;
    readonly field?: string;
  };
  readonly safeFor?: readonly Category[];
  readonly through?: string;
}

export interface RoutineFacts {
  readonly id: number;
  readonly names: readonly string[];
  readonly parameters: readonly string[];
  /** Decorators, base classes and calls in it that look like a check of who is asking. */
  readonly guards: readonly string[];
}

export interface Route {
  readonly framework: string;
  readonly router: Target;
  readonly method: string;
  readonly path: string;
  readonly line: number;
  readonly guards: readonly string[];
  readonly handler?: Target;
}

/** `app.use(prefix, child)` and its like. The child is a router if it has routes, and else middleware. */
export interface Mount {
  readonly router: Target;
  readonly prefix: string;
  readonly line: number;
  /** It covers routes that were declared before it, too. */
  readonly isHook?: boolean;
  readonly child?: Target;
  /** Set if the child's name suggests a guard. */
  readonly guard?: string;
  /** Guards for this child alone. */
  readonly guards?: readonly string[];
  /** The prefix takes the place of the child's own. */
  readonly replacesPrefix?: boolean;
}

/** A router that is made with a prefix or guards of its own. */
export interface Router {
  readonly name: string;
  readonly prefix: string;
  readonly guards: readonly string[];
}

export interface Routing {
  readonly routes: Route[];
  readonly mounts: Mount[];
  readonly routers: Router[];
}

export interface Mention {
  readonly name: string;
  readonly line: number;
}

export interface Surface extends Routing {
  readonly entryPoints: readonly Mention[];
  /** Where tokens and passwords are verified, and guards are declared. */
  readonly authCode: readonly Mention[];
  /** Environment variables that hold secrets, by name. */
  readonly secretReads: readonly Mention[];
}

/** What is known about one source file on its own. It is plain data, to be stored. */
export interface FileFacts {
  readonly findings: readonly Finding[];
  readonly imports: readonly string[];
  readonly flows: readonly Flow[];
  readonly routines: readonly RoutineFacts[];
  readonly surface: Surface;
}

/** The files of a workspace, as far as they can be linked. */
export interface Project {
  factsOf(path: string): Pick<FileFacts, 'imports' | 'flows' | 'routines'> | undefined;
  /** The file that an import in `from` means. In Python, the module may have a function's name at its end. */
  resolve(from: string, module: string): string | undefined;
}

export function targetOf({ routine, module, name = '', spelled = '' }: Value, isPython: boolean): Target {
  if (routine) return { name: routine.names[0] ?? '', routine: routine.id };
  if (module === undefined) return { name: spelled };
  const dotted = name.replaceAll('()', '');
  if (isPython) return { module: dotted, name: dotted.slice(dotted.lastIndexOf('.') + 1) };
  return { module, name: dotted.slice(module.length).split('.').at(-1) || 'default' };
}
