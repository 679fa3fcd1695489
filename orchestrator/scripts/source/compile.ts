import type { Node } from '@babel/types';
import { droppedValueHook, loopHook, turnsLeft } from '../guest/protocol.js';
import { isTypeScript } from './specifiers.js';
import { stripTypes } from './strip-types.js';
import { nodesOf, type ParsedFile, placeOf } from './syntax-tree.js';

export interface Import {
  readonly specifier: string;
  /** `file:line`. */
  readonly place: string;
}

export function importsOf(parsed: ParsedFile): Import[] {
  const imports: Import[] = [];
  for (const node of nodesOf(parsed.program)) {
    const source = 'source' in node ? node.source : undefined;
    if (source?.type === 'StringLiteral' && !isTypeOnly(node))
      imports.push({ specifier: source.value, place: placeOf(parsed, node) });
  }
  return imports;
}

/** JavaScript with the same line numbers. */
export function compile(parsed: ParsedFile, engine: 'node' | 'quickjs'): string {
  const source = withHooks(parsed, engine);
  if (!isTypeScript(parsed.file)) return source;
  for (const node of nodesOf(parsed.program)) {
    const hasNoEquivalent = node.type === 'TSModuleDeclaration' && !node.declare && node.kind !== 'global';
    if (hasNoEquivalent) throw new Error(`${placeOf(parsed, node)}: A namespace cannot be stripped. Use an object.`);
  }
  return stripTypes(source, parsed.file);
}

function isTypeOnly(node: Node): boolean {
  if (node.type !== 'ImportDeclaration') return 'exportKind' in node && node.exportKind === 'type';
  const isType = (part: Node): boolean => 'importKind' in part && part.importKind === 'type';
  return isType(node) || (node.specifiers.length > 0 && node.specifiers.every(isType));
}

/** Text to add at an offset. At one offset, what closes goes before what opens, and a call stays inside a block. */
interface Insertion {
  readonly at: number;
  readonly text: string;
  readonly rank: number;
}

function withHooks(parsed: ParsedFile, engine: 'node' | 'quickjs'): string {
  const { source, program } = parsed;
  const insertions = [...nodesOf(program)]
    .flatMap((node) => [...loopWatch(parsed, node), ...(engine === 'quickjs' ? droppedValueWatch(node) : [])])
    .sort((left, right) => left.at - right.at || left.rank - right.rank);
  const pieces = insertions.map(({ at, text }, index) => source.slice(insertions[index - 1]?.at ?? 0, at) + text);
  return `${pieces.join('')}${source.slice(insertions.at(-1)?.at ?? 0)}\n;var ${turnsLeft};`;
}

function loopWatch(parsed: ParsedFile, node: Node): Insertion[] {
  if (node.type !== 'WhileStatement' && node.type !== 'DoWhileStatement' && node.type !== 'ForStatement') return [];
  const check = `if (!(--${turnsLeft} > 0)) ${turnsLeft} = ${loopHook}(${JSON.stringify(placeOf(parsed, node))});`;
  return [
    { at: node.body.start ?? 0, text: `{${check}`, rank: 2 },
    { at: node.body.end ?? 0, text: '}', rank: 1 },
  ];
}

/** So that `main();` fails the run when its promise is rejected, as it does in Node. */
function droppedValueWatch(node: Node): Insertion[] {
  if (node.type !== 'ExpressionStatement') return [];
  const { expression } = node;
  const call =
    expression.type === 'UnaryExpression' && expression.operator === 'void' ? expression.argument : expression;
  if (call.type !== 'CallExpression' || call.callee.type === 'Super') return [];
  return [
    { at: call.start ?? 0, text: `${droppedValueHook}(`, rank: 3 },
    { at: call.end ?? 0, text: ')', rank: 0 },
  ];
}
