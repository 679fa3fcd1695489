import { type Document, isScalar, Lexer, parseDocument, type SchemaOptions, visit } from 'yaml';
import { messageOf, shorten } from '../../../sdk/authoring.js';
import { lineNumberAt } from '../text/text-document.js';
import { type Parsed, tooDeep, withinLimits } from './parsed.js';

/** The parser takes about a kilobyte for each. */
const maxTokens = 50_000;

/** Import this module when it is needed, since it loads the YAML package. An empty text stands for no fields. */
export function parseWrittenYaml(
  text: string,
  options: Pick<SchemaOptions, 'schema'> & { uniqueKeys: boolean },
): Parsed {
  const problemAt = (offset: number, problem: string): Parsed => ({
    problem: shorten(problem, 200),
    line: lineNumberAt(text, offset),
  });
  let tokens = 0;
  for (const _token of new Lexer().lex(text))
    if (++tokens > maxTokens) return problemAt(0, `it has more than ${maxTokens} values and marks`);

  return withinLimits(() => {
    // The package's own test of keys compares each with every other.
    const strictness = { prettyErrors: false, stringKeys: true, uniqueKeys: false };
    const document = withoutStacks(() => parseDocument(text, { ...options, ...strictness }));
    const [error] = document.errors;
    if (error?.code === 'RESOURCE_EXHAUSTION') return problemAt(0, tooDeep);
    if (error) return problemAt(error.pos[0], error.message);
    const repeatedAt = options.uniqueKeys ? findRepeatedKey(document) : undefined;
    if (repeatedAt !== undefined) return problemAt(repeatedAt, 'Map keys must be unique');
    try {
      return { value: JSON.parse(JSON.stringify(document.toJS() ?? {})) };
    } catch (fault) {
      return problemAt(0, messageOf(fault).split('\n')[0] ?? '');
    }
  });
}

/** The parser goes on after a fault and makes an error for each, and their stacks would take most of its time. */
function withoutStacks<Result>(work: () => Result): Result {
  const { stackTraceLimit } = Error;
  Error.stackTraceLimit = 0;
  try {
    return work();
  } finally {
    Error.stackTraceLimit = stackTraceLimit;
  }
}

/** Its offset. */
function findRepeatedKey(document: Document): number | undefined {
  let offset: number | undefined;
  visit(document, {
    Map(_key, { items }) {
      const names = new Set<unknown>();
      for (const { value, range } of items.map(({ key }) => key).filter(isScalar)) {
        if (names.has(value)) offset ??= range?.[0];
        names.add(value);
      }
    },
  });
  return offset;
}
