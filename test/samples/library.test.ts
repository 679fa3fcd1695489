import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gatewayWith } from '../support/gateway.js';
import { samplePath } from '../support/samples.js';

const samples = JSON.parse(readFileSync(samplePath('files', 'expected.json'), 'utf8')).filter(
  ({ file }) => !file.startsWith('archive/'),
);

test('each sample document in the library is read, and found by its own words', async () => {
  const { call, ok, scratch } = await gatewayWith();
  for (const { file } of samples) scratch.configure(`documents/${file}`, readFileSync(samplePath('files', file)));
  for (const { file, contains, error } of samples) {
    const { text, isError } = await call('read_document', { path: file });
    expect.soft(isError, `${file}: ${text}`).toBe(error !== undefined);
    if (error) continue;
    for (const wanted of contains) expect.soft(text.replace(/\s+/g, ' '), file).toContain(wanted.replace(/\s+/g, ' '));
    const hits = await ok('search_documents', { q: contains.join(' '), limit: 3 });
    expect.soft(hits, file).toMatch(new RegExp(`^${file}:\\d`, 'm'));
  }
});
