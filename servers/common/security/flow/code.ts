/** What JavaScript and Python have in common, as far as the flow of values goes. Both are lowered to this. */
export type Code =
  | { readonly kind: 'name'; readonly name: string; readonly line: number }
  | { readonly kind: 'literal'; readonly text: string; readonly isString: boolean }
  | { readonly kind: 'import'; readonly module: string; readonly line: number }
  | Member
  | Call
  /** Concatenation, interpolation and formatting. */
  | { readonly kind: 'text'; readonly parts: readonly Code[] }
  | { readonly kind: 'record'; readonly fields: readonly Field[] }
  | { readonly kind: 'list'; readonly items: readonly Code[] }
  | { readonly kind: 'either'; readonly options: readonly Code[] }
  | Comparison
  | FunctionCode
  | ClassCode
  | Assignment
  | { readonly kind: 'return'; readonly value: Code; readonly line: number }
  /** Exactly one arm runs. */
  | { readonly kind: 'branch'; readonly arms: readonly Code[] }
  /** Run in order. Without a `result` the value is harmless, such as a number or a truth value. */
  | { readonly kind: 'steps'; readonly steps: readonly Code[]; readonly result?: Code };

export type Dialect = 'javascript' | 'python';

export interface Member {
  readonly kind: 'member';
  readonly object: Code;
  readonly key: Code;
  readonly line: number;
}

export interface Call {
  readonly kind: 'call';
  readonly callee: Code;
  readonly args: readonly Code[];
  readonly named: readonly Field[];
  readonly line: number;
}

/** One without a key is spread into its record. */
export interface Field {
  readonly key?: string;
  readonly value: Code;
  readonly line: number;
}

export interface Comparison {
  readonly kind: 'compare';
  readonly operator: 'equals' | 'in';
  readonly left: Code;
  readonly right: Code;
  readonly line: number;
}

export interface Parameter {
  /** A name, or a record or list that is taken apart. */
  readonly pattern: Code;
  readonly type?: string;
  readonly fallback?: Code;
}

export interface FunctionCode {
  readonly kind: 'function';
  readonly name?: string;
  readonly parameters: readonly Parameter[];
  readonly decorators: readonly Code[];
  readonly body: Code;
  readonly line: number;
}

export interface ClassCode {
  readonly kind: 'class';
  readonly name: string;
  /** Base classes and decorators. */
  readonly traits: readonly Code[];
  readonly body: Code;
  readonly line: number;
}

export interface Assignment {
  readonly kind: 'assign';
  readonly target: Code;
  readonly value: Code;
  /** The name ends with its block. */
  readonly isLocal?: boolean;
  readonly line: number;
}

export const nothing: Code = { kind: 'steps', steps: [] };

export function stringLiteral(text: string): Code {
  return { kind: 'literal', text, isString: true };
}

export function memberOf(object: Code, key: string, line: number): Code {
  return { kind: 'member', object, key: stringLiteral(key), line };
}

export function steps(list: readonly Code[], result?: Code): Code {
  return { kind: 'steps', steps: list, result };
}

/** Code that may run or not, such as the body of a loop. */
export function perhaps(code: Code): Code {
  return { kind: 'branch', arms: [code, nothing] };
}

/** The name of a member, where it is spelled out. */
export function keyOf({ key }: Member): string | undefined {
  return key.kind === 'literal' && /^[\w$-]{1,40}$/.test(key.text) ? key.text : undefined;
}

/** As the source has it, without arguments: `db.pool().query`. Empty for what has no name. */
export function spell(code: Code): string {
  if (code.kind === 'name') return code.name;
  if (code.kind === 'import') return code.module;
  if (code.kind === 'call') return `${spell(code.callee)}()`;
  if (code.kind === 'member') return `${spell(code.object)}.${keyOf(code) ?? '*'}`;
  return '';
}
