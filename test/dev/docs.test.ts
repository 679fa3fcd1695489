import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { expect, test } from 'vitest';

const root = fileURLToPath(new URL('../..', import.meta.url));
const manual = readdirSync(join(root, 'docs')).filter((name) => name.endsWith('.md'));

const proseOf = (path) => readFileSync(path, 'utf8').replace(/^```[\s\S]*?^```/gm, '');

const anchorsOf = (path) =>
  [...proseOf(path).matchAll(/^#+ (.+)$/gm)].map(([, title]) =>
    title
      .toLowerCase()
      .replace(/[^\w\- ]/g, '')
      .replaceAll(' ', '-'),
  );

function brokenLinksOf(page) {
  const path = join(root, page);
  const links = [
    ...proseOf(path)
      .replace(/`[^`\n]*`/g, 'code')
      .matchAll(/\]\((?!https?:)([^)]+)\)/g),
  ];
  return links
    .map(([, link]) => link)
    .filter((link) => {
      const [file, anchor] = link.split('#');
      const target = file ? join(dirname(path), file) : path;
      return !existsSync(target) || (anchor && !anchorsOf(target).includes(anchor));
    })
    .map((link) => `${page}: ${link}`);
}

test('every link in the manual leads to a page and a heading that exist', () => {
  expect(['README.md', ...manual.map((name) => `docs/${name}`)].flatMap(brokenLinksOf)).toEqual([]);
});

test('the README links every page of the manual', () => {
  const readme = readFileSync(join(root, 'README.md'), 'utf8');
  expect(manual.filter((name) => !readme.includes(`(docs/${name}`))).toEqual([]);
});
