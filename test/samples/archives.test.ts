import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { gatewayWith } from '../support/gateway.js';
import { samplePath } from '../support/samples.js';

const samples = JSON.parse(readFileSync(samplePath('files', 'expected.json'), 'utf8')).filter(({ file }) =>
  file.startsWith('archive/'),
);

test.each(samples)(
  '$file is listed and extracted',
  async ({ file, contains, absent = [], members = {}, memberErrors = {} }) => {
    const { ok, fails, scratch } = await gatewayWith({ [file]: readFileSync(samplePath('files', file)) });
    const listing = await ok('list_archive', { path: file });
    for (const wanted of contains) expect(listing).toContain(wanted);
    for (const unwanted of absent) expect(listing).not.toContain(unwanted);

    await ok('extract_archive', { path: file, outputPath: 'out' });
    const files = [...listing.matchAll(/^(.+) {2}\([\d.]+ \w+\)$/gm)].map(([, name]) => name);
    expect(files.filter((name) => !scratch.exists(`out/${name}`))).toEqual([]);
    for (const [name, content] of Object.entries(members)) expect(scratch.read(`out/${name}`)).toBe(content);
    for (const [name, cause] of Object.entries(memberErrors)) {
      expect(await fails('extract_archive', { path: file, outputPath: 'out', entries: [name] })).toContain(cause);
      expect(scratch.exists(`out/${name}`)).toBe(false);
    }
  },
);
