import { createScanner, findNodeAtLocation, getNodeValue, type Node, type ParseError, parseTree } from 'jsonc-parser';
import type { z } from 'zod';
import { ToolError } from '../../sdk/errors.js';
import { shorten } from '../../sdk/wording.js';
import { describeJsonError } from '../../servers/common/syntax/json.js';
import { lineNumberAt } from '../../servers/common/text/text-document.js';
import { explainIssue } from './schema-issues.js';

const maxDepth = 100;

/** JSON as people write it: comments and trailing commas are fine, and an empty file is an empty object. */
export function parseJsonc<Schema extends z.ZodType>(
  text: string,
  schema: Schema,
  file: string,
  { allowRepeatedKeys = false } = {},
): z.output<Schema> {
  const plain = allowRepeatedKeys ? parsePlain(text) : undefined;
  const accepted = plain === undefined ? undefined : schema.safeParse(plain, { jitless: true });
  if (accepted?.success) return accepted.data;

  const fail = (offset: number, problem: string): never => {
    throw new ToolError(`${file}, line ${lineNumberAt(text, offset)}: ${problem}`, 'invalid');
  };
  const tooDeep = offsetPastMaxDepth(text);
  if (tooDeep !== undefined) fail(tooDeep, `it is nested more than ${maxDepth} levels deep.`);
  const errors: ParseError[] = [];
  const tree = parseTree(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  const [error] = errors;
  if (error) fail(error.offset, `${describeError(error, text)}.`);
  const repeated = tree && !allowRepeatedKeys && findRepeatedKey(tree);
  if (repeated) fail(repeated.offset, `"${repeated.value}" appears twice; keep one.`);

  const value: unknown = tree ? getNodeValue(tree) : {};
  // A file is parsed once, so compiling a parser for it costs more than it saves.
  const parsed = schema.safeParse(value, { jitless: true });
  if (parsed.success) return parsed.data;
  const { path, message } = explainIssue(parsed.error, schema, value);
  return fail(tree ? offsetOf(tree, path) : 0, message);
}

/** Nothing unless it is strict JSON, and shallow. The tolerant parser takes milliseconds to warm up, at every start. */
function parsePlain(text: string): unknown {
  try {
    const value: unknown = JSON.parse(text);
    return isWithinDepth(value, maxDepth) ? value : undefined;
  } catch {
    return undefined;
  }
}

function isWithinDepth(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return levels > 0 && Object.values(value).every((field) => isWithinDepth(field, levels - 1));
}

/** The parser says only "invalid symbol" of a bare word, a code fence or a space that is none. */
function describeError(error: ParseError, text: string): string {
  const problem = describeJsonError(error, text);
  if (problem !== 'invalid symbol') return problem;
  const found = text.slice(error.offset, error.offset + error.length);
  const unseen = found.match(/^[\p{C}\p{Z}]/u)?.[0].codePointAt(0);
  if (unseen !== undefined)
    return `remove the invisible character U+${unseen.toString(16).toUpperCase().padStart(4, '0')}`;
  if (found.startsWith('```')) return 'remove the code fence (```)';
  return `${shorten(found.match(/^[^\p{C}]*/u)?.[0] ?? '', 12)} is not JSON; names and texts go between double quotes`;
}

/** The parser recurses, and so does all that walks its result. */
function offsetPastMaxDepth(text: string): number | undefined {
  const scanner = createScanner(text, true);
  for (let depth = 0; scanner.getPosition() < text.length; ) {
    scanner.scan();
    const first = text[scanner.getTokenOffset()];
    if (first === '}' || first === ']') depth = Math.max(depth - 1, 0);
    if ((first === '{' || first === '[') && ++depth > maxDepth) return scanner.getTokenOffset();
  }
  return undefined;
}

/** The later of two equal keys would silently win, which in a policy drops rules. */
function findRepeatedKey(node: Node): Node | undefined {
  const seen = new Set<unknown>();
  for (const child of node.children ?? []) {
    const key = child.type === 'property' ? child.children?.[0] : undefined;
    if (key && seen.has(key.value)) return key;
    if (key) seen.add(key.value);
    const repeated = findRepeatedKey(child);
    if (repeated) return repeated;
  }
  return undefined;
}

function offsetOf(tree: Node, path: readonly (string | number)[]): number {
  for (let depth = path.length; depth > 0; depth--) {
    const node = findNodeAtLocation(tree, path.slice(0, depth));
    if (node) return node.offset;
  }
  return tree.offset;
}
