import { createScanner, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import { lineStartAt } from '../../servers/common/text/text-document.js';

export type JsonPath = readonly (string | number)[];

/**
 * Sets the value at a path, or without a value removes it, and leaves the rest as the user wrote it. An index past the
 * end of an array appends. The text has line feeds for line endings.
 *
 * jsonc-parser's own `modify` reformats the neighbouring entry and drops comments beside a removed one.
 */
export function setAt(text: string, path: JsonPath, value: unknown): string {
  const root = parseTree(text, [], { allowTrailingComma: true });
  const existing = root && findNodeAtLocation(root, [...path]);
  if (value === undefined) {
    return existing ? without(text, existing.parent?.type === 'property' ? existing.parent : existing) : text;
  }
  if (existing)
    return splice(text, existing.offset, existing.length, render(text, value, indentAt(text, existing.offset)));
  const [above, key] = [path.slice(0, -1), path.at(-1)];
  if (key === undefined) return `${text}${text === '' || text.endsWith('\n') ? '' : '\n'}${render(text, value, '')}\n`;
  const parent = root && findNodeAtLocation(root, above);
  if (typeof key === 'number')
    return parent?.type === 'array' ? withItem(text, parent, value) : setAt(text, above, [value]);
  return parent?.type === 'object' ? withProperty(text, parent, key, value) : setAt(text, above, { [key]: value });
}

/** It goes first in its object, so that no comma has to be placed among the user's comments. */
function withProperty(text: string, object: Node, name: string, value: unknown): string {
  const outer = indentAt(text, object.offset);
  const indent = outer + indentUnit(text);
  const open = object.offset + 1;
  const isEmpty = object.children?.length === 0;
  const lineEnd = text.slice(open).match(/^[ \t]*(\/\/.*)?(?=\n)/)?.[0].length;
  const property = `\n${indent}${JSON.stringify(name)}: ${render(text, value, indent)}${isEmpty ? '' : ','}`;
  return splice(
    text,
    open + (lineEnd ?? 0),
    0,
    lineEnd === undefined ? `${property}\n${isEmpty ? outer : indent}` : property,
  );
}

/** It goes last, so that the others keep their numbers. */
function withItem(text: string, array: Node, value: unknown): string {
  const outer = indentAt(text, array.offset);
  const indent = outer + indentUnit(text);
  const close = array.offset + array.length - 1;
  const contentEnd = text.slice(0, close).trimEnd().length;
  const item = `\n${indent}${render(text, value, indent)}\n${outer}`;
  const extended = splice(text, contentEnd, close - contentEnd, item);
  const last = array.children?.at(-1);
  return last && commaAfter(text, last) === undefined ? splice(extended, last.offset + last.length, 0, ',') : extended;
}

function without(text: string, member: Node): string {
  const siblings = member.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(member) - 1];
  const ownComma = commaAfter(text, member);
  const start = text.slice(0, member.offset).replace(/\n[ \t]*$/, '').length;
  // After a line comment, the line break has to stay if something else follows on this line.
  const end = member.offset + member.length;
  const withoutComma = ownComma === undefined ? text : splice(text, ownComma, 1, '');
  const from = /^[ \t]*\n/.test(withoutComma.slice(end)) ? start : member.offset;
  const removed = splice(withoutComma, from, end - from, '');
  const earlierComma = ownComma === undefined && previous ? commaAfter(text, previous) : undefined;
  return earlierComma === undefined ? removed : splice(removed, earlierComma, 1, '');
}

function commaAfter(text: string, node: Node): number | undefined {
  const scanner = createScanner(text, true);
  scanner.setPosition(node.offset + node.length);
  scanner.scan();
  return text[scanner.getTokenOffset()] === ',' ? scanner.getTokenOffset() : undefined;
}

function render(text: string, value: unknown, indent: string): string {
  return JSON.stringify(value, null, indentUnit(text)).replaceAll('\n', `\n${indent}`);
}

function indentUnit(text: string): string {
  return text.match(/^[ \t]+(?=")/m)?.[0] ?? '  ';
}

function indentAt(text: string, offset: number): string {
  return text.slice(lineStartAt(text, offset)).match(/^[ \t]*/)?.[0] ?? '';
}

function splice(text: string, offset: number, length: number, inserted: string): string {
  return text.slice(0, offset) + inserted + text.slice(offset + length);
}
