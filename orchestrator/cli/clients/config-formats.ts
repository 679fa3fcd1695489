import { parse as parseToml, patch as patchToml, stringify as stringifyToml } from '@decimalturn/toml-patch';
import { createScanner, findNodeAtLocation, type Node, parseTree } from 'jsonc-parser';
import * as z from 'zod';
import { messageOf, ToolError } from '../../../sdk/errors.js';
import { lineStartAt } from '../../../servers/common/text/text-document.js';
import { parseJsonc } from '../../config/jsonc.js';
import { isRecord } from '../../pipeline/arguments.js';

export type ConfigValue = Record<string, unknown>;

/** A kind of config file whose text can be changed in one place, leaving the rest as the user wrote it. */
export interface ConfigFormat {
  parse(text: string, file: string): ConfigValue;
  /** Sets `section.name`, or without a value removes it. The text has line feeds for line endings. */
  setEntry(text: string, section: string, name: string, value: ConfigValue | undefined): string;
}

export function formatOf(file: string): ConfigFormat {
  return file.endsWith('.toml') ? toml : jsonc;
}

const toml: ConfigFormat = {
  parse(text, file) {
    try {
      return parseToml(text);
    } catch (error) {
      const line = isRecord(error) && typeof error.line === 'number' ? `, line ${error.line}` : '';
      throw new ToolError(`${file}${line}: ${messageOf(error).trim().split('\n').at(-1)}.`, 'invalid');
    }
  },
  setEntry(text, section, name, value) {
    const config: ConfigValue = parseToml(text);
    const entries = isRecord(config[section]) ? config[section] : {};
    const isInline = new RegExp(`^\\s*${section}\\s*[=.]`, 'm').test(text);
    if (value && !(name in entries) && !isInline) {
      const fields = Object.entries(value).map(([key, field]) =>
        stringifyToml({ [key]: field }, { inlineTableStart: 0 }).trim(),
      );
      return `${text}${text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n'}[${section}.${name}]\n${fields.join('\n')}\n`;
    }
    const { [name]: _old, ...others } = entries;
    const { [section]: _section, ...rest } = config;
    const updated = value ? { ...entries, [name]: value } : others;
    const keepsSection = Object.keys(updated).length > 0 || isInline;
    return patchToml(text, keepsSection ? { ...config, [section]: updated } : rest);
  },
};

/** jsonc-parser's own `modify` reformats the neighbouring entry and drops comments beside a removed one. */
const jsonc: ConfigFormat = {
  parse: (text, file) => parseJsonc(text, z.record(z.string(), z.unknown()), file),
  setEntry(text, section, name, value) {
    const root = parseTree(text, [], { allowTrailingComma: true });
    if (!root)
      return `${text}${text === '' || text.endsWith('\n') ? '' : '\n'}${JSON.stringify({ [section]: { [name]: value } }, null, 2)}\n`;
    const entries = findNodeAtLocation(root, [section]);
    const existing = findNodeAtLocation(root, [section, name]);
    if (!value) return existing?.parent ? withoutProperty(text, existing.parent) : text;
    if (existing)
      return splice(text, existing.offset, existing.length, render(text, value, indentAt(text, existing.offset)));
    return entries ? withProperty(text, entries, name, value) : withProperty(text, root, section, { [name]: value });
  },
};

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

function withoutProperty(text: string, property: Node): string {
  const siblings = property.parent?.children ?? [];
  const previous = siblings[siblings.indexOf(property) - 1];
  const ownComma = commaAfter(text, property);
  const start = text.slice(0, property.offset).replace(/\n[ \t]*$/, '').length;
  // After a line comment, the line break has to stay if something else follows on this line.
  const end = property.offset + property.length;
  const withoutComma = ownComma === undefined ? text : splice(text, ownComma, 1, '');
  const from = /^[ \t]*\n/.test(withoutComma.slice(end)) ? start : property.offset;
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
