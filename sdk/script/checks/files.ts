import { compile } from './patterns.js';
import { atLeast, type CheckResult, fail, missing, pass, some } from './result.js';
import { byteLength, filesIn, readIfText, type WorkspaceLike } from './workspace.js';

export const IMG_EXT: RegExp = /\.(png|jpe?g|webp|gif|svg)$/i;

const imageStart = /^(\x89PNG\r\n|\xff\xd8\xff|GIF8[79]a|RIFF.{4}WEBP)|<svg[\s>]/s;

export async function fileMinBytes(ws: WorkspaceLike, file: string, bytes: number, trim = false): Promise<CheckResult> {
  const size = await sizeOf(ws, file, trim);
  return size === null ? missing(file) : atLeast(file, size, bytes, 'bytes');
}

/** Blank lines do not count. */
export async function fileMinLines(ws: WorkspaceLike, file: string, minLines: number): Promise<CheckResult> {
  const text = await ws.read(file);
  if (text === null) return missing(file);
  return atLeast(file, text.split(/\r\n?|\n/).filter((line) => line.trim() !== '').length, minLines, 'non-blank lines');
}

export async function totalMinBytes(ws: WorkspaceLike, files: readonly string[], bytes: number): Promise<CheckResult> {
  const sizes = await Promise.all(files.map((file) => sizeOf(ws, file, false)));
  const total = sizes.reduce<number>((sum, size) => sum + (size ?? 0), 0);
  const absent = files.filter((_, index) => sizes[index] === null);
  const { ok, detail } = atLeast(`The total of ${some(files)}`, total, bytes, 'bytes');
  return { ok, detail: absent.length > 0 ? `${detail} Not found: ${some(absent)}.` : detail };
}

export async function containsPattern(
  ws: WorkspaceLike,
  file: string,
  pattern: string,
  flags?: string,
  label?: string,
): Promise<CheckResult> {
  const text = await ws.read(file);
  if (text === null) return missing(file);
  const what = label ? `${label} (/${pattern}/)` : `text that matches /${pattern}/`;
  return compile(pattern, flags).test(text) ? pass(`${file} has ${what}.`) : fail(`${file} lacks ${what}. Add it.`);
}

export async function notContainsPattern(
  ws: WorkspaceLike,
  file: string,
  pattern: string,
  flags?: string,
  label?: string,
): Promise<CheckResult> {
  const text = await ws.read(file);
  if (text === null) return missing(file);
  const match = compile(pattern, flags).exec(text);
  const what = label ?? `/${pattern}/`;
  if (!match) return pass(`${file} is free of ${what}.`);
  const line = text.slice(0, match.index).split('\n').length;
  return fail(`${file} must not contain ${what}. Remove "${match[0].slice(0, 80)}" from line ${line}.`);
}

/** `path` is such as `a.b[0].c`, with or without a leading `$.`. */
export async function jsonPathEquals(
  ws: WorkspaceLike,
  file: string,
  path: string,
  expected: unknown,
  label?: string,
): Promise<CheckResult & { actual?: unknown }> {
  const text = await ws.read(file);
  if (text === null) return missing(file);
  const { ok, error } = jsonValid(text);
  if (!ok) return fail(`${file} is not valid JSON: ${error}`);
  const names = path.replace(/^\$(?=[.[]|$)/, '').match(/[^.[\]'"]+/g) ?? [];
  const actual: unknown = names.reduce((value, name) => value?.[name], JSON.parse(text.trim()));
  const subject = `${label ? `${label}: ` : ''}${path} in ${file} is ${JSON.stringify(actual) ?? 'missing'}`;
  const isEqual = canonical(actual) === canonical(expected);
  return { ok: isEqual, detail: `${subject}${isEqual ? '' : ` and has to be ${JSON.stringify(expected)}`}.`, actual };
}

export function jsonValid(text: string): { ok: boolean; error?: string } {
  try {
    JSON.parse(text.replace(/^\ufeff/, ''));
    return { ok: true };
  } catch (error) {
    return { ok: false, error: Object(error).message };
  }
}

export async function fileCountByExt(
  ws: WorkspaceLike,
  ext: readonly string[],
  min: number,
  dir?: string,
  options: { verifyImageBytes?: boolean } = {},
): Promise<CheckResult & { matched: string[] }> {
  const matched: string[] = [];
  const fakes: string[] = [];
  for (const file of await filesIn(ws, dir, ext)) {
    const isFake = options.verifyImageBytes && IMG_EXT.test(file) && !(await isImage(ws, file));
    (isFake ? fakes : matched).push(file);
  }
  const { ok, detail } = atLeast(dir || 'The workspace', matched.length, min, `${ext.join('/')} files`);
  return { ok, detail: fakes.length > 0 ? `${detail} Not real images: ${some(fakes)}.` : detail, matched };
}

/** Counts files, not lines. */
export async function grepMatches(
  ws: WorkspaceLike,
  pattern: string,
  options: { dir?: string; ext?: readonly string[]; flags?: string; minMatches?: number } = {},
): Promise<CheckResult & { matched: string[] }> {
  const { dir, ext, flags, minMatches = 1 } = options;
  const expression = compile(pattern, flags);
  const matched: string[] = [];
  for (const file of await filesIn(ws, dir, ext)) {
    const text = await readIfText(ws, file);
    if (text !== null && expression.test(text)) matched.push(file);
  }
  return { ...atLeast(dir || 'The workspace', matched.length, minMatches, `files that match /${pattern}/`), matched };
}

async function sizeOf(ws: WorkspaceLike, file: string, trim: boolean): Promise<number | null> {
  const text = trim || !ws.size ? await readIfText(ws, file) : null;
  if (text !== null) return byteLength(trim ? text.trim() : text);
  return (await ws.size?.(file)) ?? null;
}

async function isImage(ws: WorkspaceLike, file: string): Promise<boolean> {
  const bytes = await ws.readBytes?.(file);
  return imageStart.test(bytes ? String.fromCharCode(...bytes.subarray(0, 2048)) : ((await ws.read(file)) ?? ''));
}

/** The same text for equal values, whatever the order of their keys. */
function canonical(value: unknown): string {
  return JSON.stringify(value, (_name, field: unknown) =>
    typeof field === 'object' && field !== null && !Array.isArray(field)
      ? Object.fromEntries(Object.entries(field).sort(([left], [right]) => (left < right ? -1 : 1)))
      : field,
  );
}
