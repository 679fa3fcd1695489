import { readdirSync, readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gatewayWith } from '../support/gateway.js';
import { samplePath } from '../support/samples.js';

const files = readdirSync(samplePath('craftbooks')).filter((name) => name.endsWith('.json'));

test.each(files)('%s loads, comes back the same from both forms, and starts', async (file) => {
  const content = readFileSync(samplePath('craftbooks', file), 'utf8');
  const published = JSON.parse(content);
  const craftbook = published.id;
  const { ok } = await gatewayWith();
  const read = (format) => ok('craftbook_read', { craftbook, format });

  expect(await ok('craftbook_write', { content, create: true })).not.toContain('Note:');
  expect(JSON.parse(await read('json'))).toEqual(published);
  await ok('craftbook_write', { craftbook, content: await read('markdown'), format: 'markdown' });
  expect(JSON.parse(await read('json'))).toEqual(published);

  const started = await ok('invoke_craftbook', { craftbookId: craftbook });
  expect(started).toContain(`Active step: ${published.entryStepId} `);
  expect(started).not.toMatch(/\{\{(workPath|task\.)/);
});
