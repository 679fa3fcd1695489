import { expect, test } from 'vitest';
import { everydayWords } from '../../../registry/tool-words.js';
import { gatewayWith } from '../../support/gateway.js';
// Model-labelled.
import plainRequests from './plain-requests.json' with { type: 'json' };

const requests = {
  'unzip a file': 'extract_archive',
  'remove a directory': 'delete_path',
  'remember this for later': 'save_memory',
  'find duplicate photos': 'find_similar_images',
  'open an excel spreadsheet': 'read_doc_as_markdown',
  'who calls this function': 'find_references',
  'run a terminal command': 'run_shell',
  'show the contents of a file': 'read_file',
  'compare two files': 'diff_files',
  'extarct archive': 'extract_archive',
};

test('a plain request finds its tool among the first three, and everyday words name real tools', async () => {
  const { ok, scratch } = await gatewayWith();
  for (const [query, tool] of Object.entries(requests))
    expect.soft(await ok('search_tools', { query, limit: 3 }), query).toMatch(new RegExp(`^${tool} \\(`, 'm'));
  const names = (await scratch.json(['tools'])).map(({ name }) => name);
  expect(Object.keys(everydayWords).filter((name) => !names.includes(name))).toEqual([]);
});

test('of 100 plain requests, at least 95 find their tool among the first five', async () => {
  const { ok } = await gatewayWith();
  const missed = [];
  for (const [query, tool] of Object.entries(plainRequests)) {
    const found = await ok('search_tools', { query, limit: 5 });
    if (!new RegExp(`^${tool} \\(`, 'm').test(found)) missed.push(`${query}: ${tool}`);
  }
  expect(Object.keys(plainRequests)).toHaveLength(100);
  expect(missed.length, missed.join('\n')).toBeLessThanOrEqual(5);
});
