import * as fs from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { connect, gatewayWith } from '../../support/gateway.js';

const mail =
  'From: Ida <ida@example.com>\nSubject: Lease\nContent-Transfer-Encoding: base64\n\nUmVudCBpcyBkdWUgbW9udGhseS4=\n';

test('a document is written, listed, found and read from another project, and deleted with undo', async () => {
  const { ok, fails, scratch } = await gatewayWith();
  const content = '# Style\n\nBe plain.\n\n## Dates\n\nWe write dates with the year first.\n';
  expect(await ok('list_documents')).toContain('No documents in');
  expect(await ok('write_document', { path: 'guides/style.md', content: 'Draft about otters' })).toMatch(/^Created/);
  expect(await ok('search_documents', { q: 'otter' })).toContain('guides/style.md:1');
  expect(await ok('write_document', { path: 'guides/style.md', content })).toMatch(/^Replaced/);

  fs.mkdirSync(join(scratch.root, 'other'));
  const other = await connect(scratch, ['documents'], { cwd: join(scratch.root, 'other') });
  expect(await other.ok('list_documents')).toBe('guides/');
  expect(await other.ok('list_documents', { recursive: true })).toBe('guides/style.md (66 B)');
  expect(await other.ok('search_documents', { query: 'how are years written?' })).toBe(
    'guides/style.md:7 > Style > Dates\n  ## Dates We write dates with the year first.',
  );
  expect(await other.ok('search_documents', { q: 'otter' })).toContain('No document matches');
  expect(await other.ok('read_document', { path: 'guides/style.md' })).toBe(content);
  expect(await fails('read_document', { path: 'guides/styel.md' })).toContain('Did you mean guides/style.md?');

  expect(await ok('delete_document', { path: 'guides' })).toContain('1 file');
  expect(await other.ok('search_documents', { q: 'dates' })).toContain('No document matches');
  await scratch.cli(['undo']);
  expect(await ok('read_document', { path: 'guides/style.md' })).toBe(content);
});

test('files that a person copies in are searched in any encoding, and a bad one is named', async () => {
  const { ok, fails, scratch } = await gatewayWith();
  scratch.configure('documents/wide.txt', Buffer.from('\ufeff報告は金曜日です\r\n', 'utf16le'));
  scratch.configure('documents/old.txt', Buffer.from('Le café ferme à midi, même en été', 'latin1'));
  scratch.configure('documents/lease.eml', mail);
  scratch.configure('documents/budget.xlsx', 'PK\x03\x04 cut off');
  scratch.configure('documents/.git/config', 'rent');
  scratch.configure('documents/film.mov', Buffer.alloc(9 * 2 ** 20, '\0\x01\xfe\0\0', 'latin1'));
  scratch.configure('documents/huge.log', 'line\n'.repeat(2 ** 21));
  const found = async (q) => (await ok('search_documents', { q })).match(/^[\w./]+(?=:\d)/gm);
  expect(await found('金曜日')).toEqual(['wide.txt']);
  expect(await found('cafe')).toEqual(['old.txt']);
  expect(await found('rent')).toEqual(['lease.eml']);
  expect(await ok('search_documents', { q: 'budget' })).toMatch(
    /^budget.xlsx:1.*\[Not searched: budget.xlsx .*damaged/s,
  );
  const film = await ok('search_documents', { q: 'film' });
  expect(film.match(/^film.mov|(?<=Not searched: )\S+/gm)).toEqual(['film.mov', 'budget.xlsx', 'huge.log']);
  expect(await ok('read_document', { path: 'lease.eml' })).toContain('Rent is due monthly.');
  expect(await fails('read_document', { path: 'budget.xlsx' })).toContain('damaged');
});

test('a long document is paged, and nothing outside the library is in reach', async () => {
  const { ok, fails } = await gatewayWith();
  await ok('write_document', { path: 'long.md', content: `${'A line of text.\n'.repeat(3000)}The end.` });
  const [, startLine] = (await ok('read_document', { path: 'long.md' })).match(/startLine: (\d+)/);
  expect(await ok('read_document', { path: 'long.md', startLine: Number(startLine) })).toMatch(/The end\.$/);
  expect(await fails('write_document', { path: '../settings.json', content: '{}' })).toContain('outside');
  expect(await fails('list_documents', { path: '..' })).toContain('outside');
  expect(await fails('delete_document', { path: '.' })).toContain('never deleted');
  expect(await fails('write_document', { path: 'a.docx', content: 'text' })).toContain('End the name in .md');
});
