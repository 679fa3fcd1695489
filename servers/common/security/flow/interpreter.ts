import { resultByName, resultOfRoutine, resultOfSanitizer } from './call-results.js';
import { noteChecksOfCall, noteChecksOfComparison } from './checks.js';
import {
  type Call,
  type ClassCode,
  type Code,
  type Comparison,
  type Field,
  type FunctionCode,
  keyOf,
  type Member,
  spell,
} from './code.js';
import { Frame, Scope } from './scope.js';
import {
  type CallSite,
  concatenation,
  derivedFrom,
  eitherOf,
  harmless,
  type Origin,
  originsOf,
  originsOfMember,
  type Routine,
  type Value,
} from './values.js';

/** A value that is assigned, set as a field, or passed by keyword. */
export interface Binding {
  /** Such as `element.innerHTML`, or just the key of a field. */
  readonly target: string;
  readonly value: Value;
  readonly line: number;
  readonly within?: Routine;
}

/** What one pass over a file saw. The rules read this, and not the syntax tree. */
export interface Observations {
  readonly calls: CallSite[];
  readonly bindings: Binding[];
  readonly returns: Binding[];
  readonly comparisons: { readonly left: Value; readonly right: Value; readonly line: number }[];
  /** Each use of a parameter, a global or an import, or of a member of one. */
  readonly reads: Origin[];
  readonly routines: Routine[];
  readonly imports: Set<string>;
}

const callsBackWithItems = /^(map|flatMap|forEach|then)$/;
const addsItem = /^(push|append|extend|unshift)$/;
const constantName = /(^|\.)(__\w+|[A-Z][A-Z\d_]{3,})$/;

/** Runs through every statement once, each arm of a branch included, and follows values through variables. */
export function observe(code: Code): Observations {
  return new Interpreter().run(code);
}

class Interpreter {
  private readonly seen: Observations = {
    calls: [],
    bindings: [],
    returns: [],
    comparisons: [],
    reads: [],
    routines: [],
    imports: new Set(),
  };
  /** A body waits until it is called or the code around it has run, since it may use names that come later. */
  private readonly waiting = new Map<Routine, Scope>();
  private readonly results = new Map<Routine, Value>();

  run(code: Code): Observations {
    this.evaluate(code, new Scope(new Frame()));
    for (const routine of this.waiting.keys()) this.enter(routine);
    return this.seen;
  }

  private evaluate(code: Code, scope: Scope): Value {
    const each = (list: readonly Code[]): Value[] => list.map((item) => this.operand(item, scope));
    switch (code.kind) {
      case 'literal':
        return { origins: [], text: code.text, isString: code.isString };
      case 'name':
      case 'member':
        return this.noteRead(this.reference(code, scope), scope);
      case 'import':
        this.seen.imports.add(code.module);
        return { ...outside(code.module, code.line), module: code.module };
      case 'call':
        return this.noteRead(this.call(code, scope), scope);
      case 'text':
        return concatenation(code.parts.map((part) => this.evaluate(part, scope)));
      case 'either':
        return eitherOf(each(code.options));
      case 'list': {
        const items = each(code.items);
        return { ...derivedFrom(items), items };
      }
      case 'record': {
        const fields = this.fields(code.fields, scope);
        return { ...derivedFrom([...fields.values()]), fields };
      }
      case 'compare':
        return this.compare(code, scope);
      case 'function':
      case 'class':
        return this.define(code, scope);
      case 'assign': {
        const value = this.operand(code.value, scope);
        this.bind(spell(code.target), value, code.line, scope);
        this.assign(code.target, value, scope, code.isLocal);
        return value;
      }
      case 'return': {
        const value = this.evaluate(code.value, scope);
        scope.frame.returned.push(value);
        this.seen.returns.push({ target: 'return', value, line: code.line, within: scope.frame.routine });
        return harmless;
      }
      case 'branch':
        scope.join(code.arms.map((arm) => this.runIn(arm, new Scope(scope.frame, scope))));
        return harmless;
      case 'steps':
        for (const step of code.steps) this.evaluate(step, scope);
        return code.result ? this.evaluate(code.result, scope) : harmless;
    }
  }

  private runIn(code: Code, scope: Scope): Scope {
    this.evaluate(code, scope);
    return scope;
  }

  private operand(code: Code, scope: Scope): Value {
    const value = this.evaluate(code, scope);
    return value === harmless ? value : { ...value, spelled: spell(code) };
  }

  private noteRead(value: Value, scope: Scope): Value {
    for (const origin of value.origins) if (origin.isExact) this.seen.reads.push(origin);
    return scope.frame.withChecks(value);
  }

  /** A name or a chain of members, of which only the whole counts as read. */
  private reference(code: Code, scope: Scope): Value {
    if (code.kind === 'member') return this.member(this.reference(code.object, scope), code, scope);
    if (code.kind === 'call') return this.call(code, scope);
    if (code.kind !== 'name') return this.evaluate(code, scope);
    return scope.get(code.name) ?? outside(code.name, code.line);
  }

  private member(object: Value, code: Member, scope: Scope): Value {
    if (code.key.kind !== 'literal') this.evaluate(code.key, scope);
    return memberValue(object, keyOf(code) ?? '*', code.line);
  }

  private fields(fields: readonly Field[], scope: Scope): Map<string, Value> {
    return new Map(
      fields.map(({ key, value: code, line }, index) => {
        const value = this.operand(code, scope);
        if (key !== undefined) this.bind(key, value, line, scope);
        return [key ?? `...${index}`, value];
      }),
    );
  }

  private bind(target: string, value: Value, line: number, scope: Scope): void {
    this.seen.bindings.push({ target, value, line, within: scope.frame.routine });
    value.routine?.names.push(target === 'module.exports' ? 'default' : target.slice(target.lastIndexOf('.') + 1));
  }

  private assign(target: Code, value: Value, scope: Scope, isLocal?: boolean): void {
    if (target.kind === 'name') scope.set(target.name, value, isLocal);
    if (target.kind === 'list') {
      for (const [index, item] of target.items.entries())
        this.assign(item, value.items?.[index] ?? value, scope, isLocal);
    }
    if (target.kind === 'record') {
      for (const { key, value: pattern, line } of target.fields) {
        this.assign(pattern, key === undefined ? value : memberValue(value, key, line), scope, isLocal);
      }
    }
    if (target.kind === 'member' && target.object.kind === 'name') {
      const object = this.reference(target.object, scope);
      const fields = new Map(object.fields).set(keyOf(target) ?? '*', value);
      if (fields.size < 50) scope.set(target.object.name, { ...object, fields });
    }
  }

  private compare(code: Comparison, scope: Scope): Value {
    const [left, right] = [this.operand(code.left, scope), this.operand(code.right, scope)];
    if (code.operator === 'equals') this.seen.comparisons.push({ left, right, line: code.line });
    noteChecksOfComparison(code, left, right, scope.frame);
    return harmless;
  }

  private define(code: FunctionCode | ClassCode, scope: Scope): Value {
    const isClass = code.kind === 'class';
    const traits = (isClass ? code.traits : code.decorators).map((trait) => this.operand(trait, scope));
    const parameters = isClass ? [] : code.parameters;
    const fallbacks = parameters.map(({ fallback }) => fallback && this.operand(fallback, scope));
    const routine: Routine = {
      id: this.seen.routines.length,
      names: code.name ? [code.name] : [],
      line: code.line,
      code: isClass ? undefined : code,
      traits,
      fallbacks,
      parent: scope.frame.routine,
    };
    this.seen.routines.push(routine);
    if (isClass) this.evaluate(code.body, new Scope(new Frame(routine), scope));
    else this.waiting.set(routine, scope);
    return { origins: [], name: `~${code.name ?? ''}`, routine };
  }

  /** Runs a body, the first time that it is asked for. `given` stands in for its first parameter. */
  private enter(routine: Routine, given?: Value): Value | undefined {
    const outer = this.waiting.get(routine);
    if (!outer || !routine.code) return this.results.get(routine);
    this.waiting.delete(routine);
    const scope = new Scope(new Frame(routine, outer.frame), outer);
    for (const [index, { pattern, type }] of routine.code.parameters.entries()) {
      const name = pattern.kind === 'name' ? pattern.name : `arguments[${index}]`;
      const origin = { label: name, line: routine.line, parameter: { routine, index, name }, isExact: true };
      const origins = /^(int|float|bool|number|boolean|(uuid\.)?UUID)$/.test(type ?? '') ? [] : [origin];
      this.assign(pattern, (index === 0 && given) || { origins, name: `~${name}` }, scope);
    }
    this.evaluate(routine.code.body, scope);
    this.results.set(routine, eitherOf(scope.frame.returned));
    return this.results.get(routine);
  }

  private call(code: Call, scope: Scope): Value {
    const target = code.callee;
    const receiver =
      target.kind === 'member' ? scope.frame.withChecks(this.reference(target.object, scope)) : undefined;
    const callee =
      receiver && target.kind === 'member' ? this.member(receiver, target, scope) : this.reference(target, scope);
    const spelled = spell(target);
    const name = callee.name ?? `~${spelled}`;
    const site: CallSite = {
      callee,
      name,
      spelled,
      method: name.match(/[\w$]*$/)?.[0] ?? '',
      receiver,
      args: code.args.map((argument) => this.operand(argument, scope)),
      named: this.fields(code.named, scope),
      line: code.line,
      within: scope.frame.routine,
    };
    this.seen.calls.push(site);
    noteChecksOfCall(site, scope.frame);
    if (receiver?.items && addsItem.test(site.method)) {
      const items = [...receiver.items.slice(0, 50), ...site.args];
      scope.set(spelled.slice(0, spelled.lastIndexOf('.')), { ...derivedFrom(items), items });
    }
    const result = this.resultOf(site);
    if (site.method === 'promisify') return result;
    // A wrapper, as in `withAuth(handler)`, stands for the function that it wraps.
    const routine = receiver ? undefined : site.args.findLast((argument) => argument.routine?.code)?.routine;
    return { routine, ...result, name: result.name ?? `${name.slice(-200)}()`, module: callee.module, call: site };
  }

  private resultOf(site: CallSite): Value {
    const callback = site.args[0]?.routine;
    if (site.receiver && callback && callsBackWithItems.test(site.method)) {
      return derivedFrom([this.enter(callback, derivedFrom([site.receiver])) ?? site.receiver]);
    }
    const { routine } = site.callee;
    const returned = routine && !resultOfSanitizer(site) ? this.enter(routine) : undefined;
    return routine && returned ? resultOfRoutine(routine, returned, site) : resultByName(site);
  }
}

/** A global or an import. */
function outside(name: string, line: number): Value {
  return { name, origins: constantName.test(name) ? [] : [{ label: name, line, isExact: true }] };
}

function memberValue(object: Value, key: string, line: number): Value {
  const known = object.fields?.get(key);
  if (known) return known;
  const name = `${object.name ?? '~'}.${key}`;
  if (key === 'length') return harmless;
  const isImportedConstant = object.module !== undefined && !name.startsWith('flask.') && constantName.test(name);
  const origins = isImportedConstant ? [] : originsOfMember(originsOf([object]), `.${key}`, line);
  return { name, origins, module: object.module };
}
