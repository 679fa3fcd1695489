import { patch as patchToml, stringify as stringifyToml } from '@decimalturn/toml-patch';
import * as z from 'zod';
import { parseJsonc } from '../../config/jsonc.js';
import { setAt } from '../../config/jsonc-editing.js';
import { parseToml } from '../../config/toml.js';
import { isRecord } from '../../pipeline/arguments.js';

export type ConfigValue = Record<string, unknown>;
/** The way to a value, from the top of a file. */
export type Keys = readonly string[];

/** A kind of config file whose text can be changed in one place, leaving the rest as the user wrote it. */
export interface ConfigFormat {
  parse(text: string, file: string): ConfigValue;
  /** Without a value, removes it. The text has line feeds for line endings. */
  setAt(text: string, keys: Keys, value: unknown): string;
}

export function formatOf(file: string): ConfigFormat {
  return file.endsWith('.toml') ? toml : jsonc;
}

export function valueAt(config: unknown, keys: Keys): unknown {
  return keys.reduce((value, key) => (isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined), config);
}

/** A copy. A table that a removal leaves empty goes too. */
export function withValue(config: unknown, [key = '', ...rest]: Keys, value: unknown): ConfigValue {
  const { [key]: old, ...others }: ConfigValue = isRecord(config) ? config : {};
  const inner = rest.length > 0 ? withValue(old, rest, value) : value;
  const isGone = inner === undefined || (rest.length > 0 && Object.keys(Object(inner)).length === 0);
  return isGone ? others : { ...Object(config), [key]: inner };
}

const jsonc: ConfigFormat = {
  parse: (text, file) => parseJsonc(text, z.record(z.string(), z.unknown()), file),
  setAt,
};

const toml: ConfigFormat = {
  parse: parseToml,
  setAt(given, keys, value) {
    // The library drops the comment above the next table when it removes one, and writes a new one inline.
    const text = value === undefined || isRecord(value) ? withoutTable(given, keys) : given;
    const config = parseToml(text, 'The config');
    if (value === undefined && valueAt(config, keys) === undefined) return text;
    const [table, fields] = isRecord(value) ? [keys, value] : [keys.slice(0, -1), { [keys.at(-1) ?? '']: value }];
    const isInline = new RegExp(`^\\s*${keys[0]}\\s*[=.]`, 'm').test(text);
    if (value === undefined || valueAt(config, table) !== undefined || isInline)
      return patchToml(text, withValue(config, keys, value));
    return withTable(text, table, fields);
  },
};

const tableStart = /^(?=[ \t]*\[.+\][ \t]*(?:#.*)?$)/m;
/** Blank lines and comments at the end of a table belong to what follows it. */
const leadIn = /(?<=\n)(?:[ \t]*(?:#.*)?\n)*$/;

/** Takes out the table that has this header, and those inside it. */
function withoutTable(text: string, keys: Keys): string {
  return text.split(tableStart).reduce((kept, block) => {
    if (!isHeaderWithin(block.split('\n', 1)[0] ?? '', keys)) return kept + block;
    return kept.replace(/\n\n$/, '\n') + (block.match(leadIn)?.[0] ?? '');
  }, '');
}

function isHeaderWithin(line: string, keys: Keys): boolean {
  try {
    return /^\s*\[/.test(line) && valueAt(parseToml(line, 'A header'), keys) !== undefined;
  } catch {
    // A row of a list, or a line of a long string.
    return false;
  }
}

function withTable(text: string, keys: Keys, fields: ConfigValue): string {
  const header = keys.map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key))).join('.');
  const lines = Object.entries(fields).map(([key, field]) =>
    stringifyToml({ [key]: field }, { inlineTableStart: 0 }).trim(),
  );
  return `${text}${text === '' ? '' : text.endsWith('\n') ? '\n' : '\n\n'}[${header}]\n${lines.join('\n')}\n`;
}
