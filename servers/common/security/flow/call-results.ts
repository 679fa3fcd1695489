import { type Category, categories } from '../finding.js';
import {
  type CallSite,
  concatenation,
  constantOf,
  derivedFrom,
  harmless,
  madeSafe,
  type Origin,
  originsOf,
  originsOfMember,
  type Routine,
  type Value,
} from './values.js';

/** By the last part of a function's name; the first that matches counts. */
const sanitizers: readonly (readonly [RegExp, readonly Category[]])[] = [
  [/^(Number|parseInt|parseFloat|BigInt|Boolean|int|float|bool|len|UUID|ObjectId|Date|Decimal)$/, categories],
  [/^(encodeURIComponent|quote_plus|urlencode|url_for|reverse|slugify|digest|hexdigest|toFixed)$/, categories],
  [/^(basename|secure_filename|safe_join)$/, ['path-traversal']],
  [/(escape|encode)_?html|html_?(escape|encode)|^(format_html|render|render_template|render_to_string)$/i, ['xss']],
  [/escape|saniti[sz]e|quote$|^(clean|xss|purify|esc|Identifier)$/i, categories],
];

const accessor = /^(get|getlist|getAll|header|param|json|get_json|get_data|formData|text|body|form)$/;
const keepsArguments =
  /^(String|str|bytes|URL|URLSearchParams|Path|PurePath|from|parse|stringify|loads|dumps|decodeURI(Component)?|unquote(_plus)?|unescape|atob|(urlsafe_)?b64decode|BytesIO|StringIO|join|joinpath|resolve|normalize|normpath|abspath|realpath|expanduser|urljoin|urlparse|concat|replace|replaceAll|split|assign|dict|list|text|Request)$/;
/** What these return is looked up by their arguments, and not made from them. */
const looksUp = /^(get|find|fetch|query|execute|exec|load|read|select|filter|count|create|list|open|all|first)/i;
const verdict = /^(includes|has|test|indexOf|startsWith|endsWith|startswith|endswith|is[A-Z_a-z]*)$/;

/** What a call returns, judged by the function's name alone. */
export function resultByName(call: CallSite): Value {
  const { method, receiver = harmless, args, line } = call;
  const given = [...args, ...call.named.values()];
  const [first = harmless] = args;
  if (method === 'promisify') return first;
  if (verdict.test(method)) return harmless;
  const sanitized = resultOfSanitizer(call);
  if (sanitized) return sanitized;
  if (method === 'format') return concatenation([receiver, ...given]);
  if (method === 'join' && receiver.items) return concatenation(receiver.items);
  if (method === 'join' && receiver.isString) return concatenation(first.items ?? [first]);

  if (accessor.test(method) && receiver.origins.some(({ isExact }) => isExact)) {
    const key = constantOf(first)?.match(/^[\w-]{1,30}$/)?.[0];
    return { origins: originsOfMember(receiver.origins, `.${method}(${key ? `'${key}'` : ''})`, line) };
  }
  if (keepsArguments.test(method)) {
    const inputs = receiver.module === undefined ? [receiver, ...given] : given;
    return { ...derivedFrom(inputs), text: receiver.text ?? (given.length === 1 ? first.text : undefined) };
  }
  const passed = looksUp.test(method) ? harmless : derivedFrom(given, { through: call.spelled });
  const isOwnMethod = call.receiver !== undefined && receiver.module === undefined && call.name !== 'Math.random';
  const own: Value = isOwnMethod ? derivedFrom([receiver]) : { origins: [{ label: `${call.name}()`, line }] };
  return { origins: originsOf([own, passed]), text: receiver.text };
}

export function resultOfSanitizer({ method, receiver = harmless, args }: CallSite): Value | undefined {
  const uses = /^un(escape|quote)/.test(method) ? undefined : sanitizers.find(([name]) => name.test(method))?.[1];
  if (!uses) return undefined;
  return { origins: derivedFrom(args.length > 0 ? args : [receiver]).origins.map((origin) => madeSafe(origin, uses)) };
}

/** What a function of the same file returns, with the call's arguments in place of its parameters. */
export function resultOfRoutine(routine: Routine, returned: Value, { args, named }: CallSite): Value {
  const substitute = (origin: Origin): Origin[] => {
    if (origin.parameter?.routine !== routine) return [origin];
    const { index, name } = origin.parameter;
    const argument = named.get(name) ?? args[index] ?? harmless;
    return originsOfMember(argument.origins, origin.label.slice(name.length), origin.line).map((given) => ({
      ...madeSafe(given, origin.safeFor ?? []),
      isExact: given.isExact && origin.isExact,
      through: given.through ?? origin.through,
    }));
  };
  return { origins: returned.origins.flatMap(substitute), text: returned.text, name: returned.name };
}
