import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gatewayWith } from '../support/gateway.js';
import { samplePath } from '../support/samples.js';

const causes = { password: 'is password-protected', 'no-text-layer': 'has no text layer' };

const samples = JSON.parse(readFileSync(samplePath('files', 'expected.json'), 'utf8')).filter(
  ({ file }) => !file.startsWith('archive/'),
);
const collapsed = (text) => text.replace(/\s+/g, ' ');

function gatewayWithSamples() {
  return gatewayWith(Object.fromEntries(samples.map(({ file }) => [file, readFileSync(samplePath('files', file))])));
}

test('each sample document gives its expected result, and four in five of the ideal strings appear', async () => {
  const gateway = await gatewayWithSamples();
  const ideals = [];
  for (const { file, contains, absent = [], ideal = [], ordered, error, password, containsWithPassword } of samples) {
    const result = await gateway.call('read_doc_as_markdown', { path: file });
    const text = collapsed(result.text);
    expect.soft(result.isError, `${file}: ${text}`).toBe(error !== undefined);
    if (error) expect.soft(text, file).toContain(causes[error]);
    for (const wanted of contains) expect.soft(text, file).toContain(collapsed(wanted));
    for (const unwanted of absent) expect.soft(text, file).not.toContain(collapsed(unwanted));
    const places = contains.map((wanted) => text.indexOf(collapsed(wanted)));
    if (ordered) expect.soft(places, file).toEqual(places.toSorted((left, right) => left - right));
    ideals.push(...ideal.map((wanted) => text.includes(collapsed(wanted))));
    if (!password) continue;
    const opened = await gateway.ok('read_doc_as_markdown', { path: file, password });
    for (const wanted of containsWithPassword) expect.soft(collapsed(opened), file).toContain(wanted);
    expect.soft(await gateway.fails('read_doc_as_markdown', { path: file })).toContain(causes.password);
    expect.soft(await gateway.fails('read_doc_as_markdown', { path: file, password: 'x' })).toContain('is wrong');
  }
  console.log(`${ideals.filter(Boolean).length} of ${ideals.length} ideal strings appear in ${samples.length} files.`);
  expect(ideals.filter(Boolean).length / ideals.length).toBeGreaterThanOrEqual(0.8);
});
