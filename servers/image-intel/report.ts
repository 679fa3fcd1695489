import { posix } from 'node:path';
import { count, formatBytes, shorten } from '../../sdk/authoring.js';
import type { ImageRow } from './image-index.js';

const maxNamed = 10;
const maxMetadataChars = 160;

export function formatImage(image: ImageRow): string {
  const { path, format, size, taken, metadata, caption, fault } = image;
  const facts = [image.width && dimensionsOf(image), format, formatBytes(size), taken && `taken ${taken}`, fault];
  const about = [caption, shorten(metadata, maxMetadataChars)].filter(Boolean).join(' | ');
  return `${path} (${facts.filter(Boolean).join(', ')})${about && `: ${about}`}`;
}

/** An overview of at least one image, all of them at or below `folder`. */
export function summarizeImages(folder: string, images: readonly ImageRow[]): string[] {
  const bySize = images.toSorted((left, right) => left.size - right.size);
  const byArea = images.filter(({ width }) => width).sort((left, right) => areaOf(left) - areaOf(right));
  const days = images.flatMap(({ taken }) => taken ?? []).sort();
  const subfolders = groupBy(images, ({ path }) => subfolderOf(folder, path));
  const copies = groupBy(images, ({ hash }) => hash).filter(([, group]) => group.length > 1);
  const stride = Math.ceil(images.length / maxNamed);
  const rows: [label: string, value: string][] = [
    ['Formats', tally(groupBy(images, ({ format }) => format))],
    ['Dimensions', rangeOf(byArea.map(dimensionsOf))],
    ['File sizes', rangeOf(bySize.map(({ size }) => formatBytes(size)))],
    ['Taken', rangeOf(days)],
    ['Folders', subfolders.length > 1 ? tally(subfolders) : ''],
    ['Captioned', `${images.filter(({ caption }) => caption).length} of ${images.length}`],
    ['Identical files', someOf(copies.map(([, group]) => someOf(pathsOf(group), ' = ')))],
    ['Unreadable', someOf(pathsOf(images.filter(({ fault }) => fault)))],
  ];
  const bytes = formatBytes(images.reduce((sum, { size }) => sum + size, 0));
  return [
    `${count(images.length, 'image')} in ${folder === '.' ? 'the workspace' : folder}, ${bytes} in all.`,
    ...rows.filter(([, value]) => value).map(([label, value]) => `${label}: ${value}`),
    'Samples:',
    ...images.filter((_image, index) => index % stride === 0).map((image) => `  ${formatImage(image)}`),
  ];
}

function dimensionsOf({ width, height }: ImageRow): string {
  return `${width}x${height}`;
}

function areaOf({ width, height }: ImageRow): number {
  return (width ?? 0) * (height ?? 0);
}

function pathsOf(images: readonly ImageRow[]): string[] {
  return images.map(({ path }) => path);
}

function subfolderOf(folder: string, path: string): string {
  const [first = '', ...rest] = (folder === '.' ? path : path.slice(folder.length + 1)).split('/');
  return `${rest.length > 0 ? posix.join(folder, first) : folder}/`;
}

/** The largest group first. */
function groupBy(images: readonly ImageRow[], keyOf: (image: ImageRow) => string): [string, ImageRow[]][] {
  const groups = new Map<string, ImageRow[]>();
  for (const image of images) {
    const group = groups.get(keyOf(image)) ?? [];
    group.push(image);
    groups.set(keyOf(image), group);
  }
  return [...groups].sort((left, right) => right[1].length - left[1].length);
}

function tally(groups: readonly [string, ImageRow[]][]): string {
  return someOf(groups.map(([name, group]) => `${name} ${group.length}`));
}

function rangeOf(sorted: readonly string[]): string {
  return [...new Set([sorted[0], sorted.at(-1)])].join(' to ');
}

function someOf(names: readonly string[], separator = ', '): string {
  const rest = names.length > maxNamed ? ` and ${names.length - maxNamed} more` : '';
  return names.slice(0, maxNamed).join(separator) + rest;
}
