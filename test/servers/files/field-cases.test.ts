import { execFileSync } from 'node:child_process';
import * as fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { connect, gatewayWith } from '../../support/gateway.js';
import { lacks, Scratch } from '../../support/scratch.js';

const latin1 = (text) => Buffer.from(text, 'latin1');
const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

describe('an edit changes only the bytes that it names', () => {
  test.each([
    ['a CRLF file', 'a\r\nb\r\n', 'a', 'x', 'x\r\nb\r\n'],
    ['new lines in a CRLF file', 'a\r\nb\r\n', 'a', 'x\ny', 'x\r\ny\r\nb\r\n'],
    ['LF text that spans lines of a CRLF file', 'a\r\nb\r\nc\r\n', 'a\nb', 'x\ny', 'x\r\ny\r\nc\r\n'],
    ['CRLF text in an LF file', 'a\nb\n', 'a\r\nb', 'x\r\ny', 'x\ny\n'],
    ['mixed line endings', 'a\r\nb\nc\r\nd\n', 'a\nb\nc\nd', 'A\nb\nc\nD', 'A\r\nb\nc\r\nD\n'],
    ['CR line endings', 'a\rb\r', 'a\nb', 'a\nx\nb', 'a\rx\rb\r'],
    ['a replacement with $ patterns', 'price\n', 'price', 'cost $$5 and $&', 'cost $$5 and $&\n'],
    [
      'Windows-1252',
      latin1(`one\n${'-\n'.repeat(7)}caf\xe9 \x81\n`),
      'one',
      'uno €',
      latin1(`uno \x80\n${'-\n'.repeat(7)}caf\xe9 \x81\n`),
    ],
    ['accented text in Windows-1252', latin1('caf\xe9\n'), 'café', 'thé', latin1('th\xe9\n')],
    [
      'UTF-8 with a stray byte',
      latin1('\xc3\xa9 a \xff \xc3\xa9'),
      'a',
      'ü',
      latin1('\xc3\xa9 \xc3\xbc \xff \xc3\xa9'),
    ],
    ['UTF-16LE with a BOM', utf16('één\r\ntwee\r\n'), 'twee', 'drie', utf16('één\r\ndrie\r\n')],
    ['UTF-16BE with a BOM', utf16('a\nb\n').swap16(), 'b', '😀', utf16('a\n😀\n').swap16()],
    ['UTF-16 without a BOM', Buffer.from('key=1\n', 'utf16le'), '1', '2', Buffer.from('key=2\n', 'utf16le')],
    [
      'a no-break space where the search has a space',
      'x\nlet\u00a0a = 1;\n',
      'let a = 1;',
      'let a = 2;',
      'x\nlet a = 2;\n',
    ],
  ])('%s', async (_name, before, find, replace, after) => {
    const { ok, scratch } = await gatewayWith({ 'a.txt': before });
    await ok('replace_in_file', { path: 'a.txt', find, replace });
    expect(scratch.bytes('a.txt').toString('hex')).toBe(Buffer.from(after).toString('hex'));
  });

  test('a patch matches the first line behind a BOM, and keeps the BOM', async () => {
    const { ok, scratch } = await gatewayWith({ 'a.txt': '\ufefffirst\nsecond\n' });
    await ok('apply_patch', { path: 'a.txt', diff: '@@ -1,2 +1,2 @@\n-first\n+1st\n second\n' });
    expect(scratch.read('a.txt')).toBe('\ufeff1st\nsecond\n');
  });

  test('one line of a 10 MB file', async () => {
    const filler = 'a line of ordinary text that fills the file\n'.repeat(125_000);
    const { ok, scratch } = await gatewayWith({ 'big.txt': `${filler}needle\n${filler}` });
    expect(await ok('replace_in_file', { path: 'big.txt', find: 'needle', replace: 'thread' })).toContain(
      '@@ -124999,5',
    );
    expect(scratch.bytes('big.txt').equals(Buffer.from(`${filler}thread\n${filler}`))).toBe(true);
  });

  test('a character that the encoding lacks is refused', async () => {
    const { fails, scratch } = await gatewayWith({ 'a.txt': latin1('caf\xe9\n') });
    expect(await fails('replace_in_file', { path: 'a.txt', find: 'caf', replace: '日' })).toMatch(
      /windows-1252.*U\+65E5/,
    );
    expect(scratch.bytes('a.txt')).toEqual(latin1('caf\xe9\n'));
  });
});

describe('an edit keeps what the file is', () => {
  test.skipIf(lacks('sh'))('a new shell script has no CR, and runs', async () => {
    const { ok, scratch } = await gatewayWith();
    await ok('write_file', { path: 'hi.sh', content: '#!/bin/sh\necho hi\n' });
    expect((await scratch.run('sh', ['hi.sh'])).stdout).toBe('hi\n');
  });

  test('mode, owner and hard links', async () => {
    const { ok, scratch } = await gatewayWith({ 'run.sh': 'one\n', 'linked.txt': 'one\n' });
    fs.chmodSync(scratch.path('run.sh'), 0o755);
    if (process.getuid?.() === 0) fs.chownSync(scratch.path('run.sh'), 1234, 5678);
    fs.linkSync(scratch.path('linked.txt'), scratch.path('twin.txt'));
    const { mode, uid, gid } = fs.statSync(scratch.path('run.sh'));
    await ok('replace_in_file', { path: 'run.sh', find: 'one', replace: 'two' });
    await ok('write_file', { path: 'linked.txt', content: '2\n' });
    expect(fs.statSync(scratch.path('run.sh'))).toMatchObject({ mode, uid, gid });
    expect(scratch.read('twin.txt')).toBe('2\n');
    expect(fs.readdirSync(scratch.workspace).sort()).toEqual(['linked.txt', 'run.sh', 'twin.txt']);
  });

  test('a symbolic link stays a link, and its target changes', async () => {
    const { ok, scratch } = await gatewayWith({ 'real.txt': 'old\n' });
    fs.symlinkSync('real.txt', scratch.path('link.txt'));
    await ok('write_file', { path: 'link.txt', content: 'new\n' });
    expect([scratch.read('real.txt'), fs.readlinkSync(scratch.path('link.txt'))]).toEqual(['new\n', 'real.txt']);
  });
});

describe('nothing is lost', () => {
  test('a move onto an existing file needs overwrite', async () => {
    const { ok, fails, scratch } = await gatewayWith({ 'a.txt': 'A', 'b.txt': 'B' });
    expect(await fails('rename', { fromPath: 'a.txt', toPath: 'b.txt' })).toContain('overwrite');
    expect([scratch.read('a.txt'), scratch.read('b.txt')]).toEqual(['A', 'B']);
    await ok('rename', { fromPath: 'a.txt', toPath: 'b.txt', overwrite: true });
    expect([scratch.exists('a.txt'), scratch.read('b.txt')]).toEqual([false, 'A']);
  });

  test('a log that is written over has an undo copy', async () => {
    const { ok, scratch } = await gatewayWith({ 'app.log': 'one\ntwo\n' });
    expect(await ok('write_file', { path: 'app.log', content: 'three\n' })).toContain('undo');
    await scratch.cli(['undo']);
    expect(scratch.read('app.log')).toBe('one\ntwo\n');
  });

  test('a search text that occurs twice, or is empty, changes nothing', async () => {
    const { fails, scratch } = await gatewayWith({ 'a.txt': 'x\nsame\ny\nsame\n' });
    expect(await fails('replace_in_file', { path: 'a.txt', find: 'same', replace: 'z' })).toContain('lines 2, 4');
    expect(await fails('replace_in_file', { path: 'a.txt', find: '', replace: 'z' })).toContain('empty');
    expect(scratch.read('a.txt')).toBe('x\nsame\ny\nsame\n');
  });

  test.each([1, 2])('twenty edits at once from %i processes are all kept', async (processes) => {
    const lines = Array.from({ length: 20 }, (_, index) => `line ${index};`);
    const scratch = new Scratch({ 'a.txt': lines.join('\n') });
    const clients = await Promise.all(Array.from({ length: processes }, () => connect(scratch, ['--allow', 'write'])));
    await Promise.all(
      lines.map((find, index) =>
        clients[index % processes].ok('replace_in_file', { path: 'a.txt', find, replace: find.toUpperCase() }),
      ),
    );
    expect(scratch.read('a.txt')).toBe(lines.join('\n').toUpperCase());
  });
});

describe('reading', () => {
  test('a root that is a link works by either spelling', async () => {
    const scratch = new Scratch({ 'a.txt': 'hello' });
    const link = `${scratch.root}/link`;
    fs.symlinkSync(scratch.workspace, link, 'junction');
    const { ok } = await connect(scratch, ['--workspace', link]);
    for (const path of [`${link}/a.txt`, scratch.path('a.txt')])
      expect(await ok('read_file', { path })).toBe('1→hello');
  });

  test('reading the first lines many times leaves no handle open', async () => {
    const { ok, scratch, transport } = await gatewayWith({ 'long.txt': 'a line\n'.repeat(400_000) });
    for (let time = 0; time < 50; time++) await ok('read_file', { path: 'long.txt', endLine: 2 });
    const handles = `/proc/${transport.pid}/fd`;
    const open = fs.existsSync(handles)
      ? fs.readdirSync(handles).map((name) => fs.readlinkSync(`${handles}/${name}`))
      : [];
    expect(open).not.toContain(scratch.path('long.txt'));
    await ok('write_file', { path: 'long.txt', content: 'short' });
    expect(scratch.read('long.txt')).toBe('short');
  });

  test('a 500 MB log gives a capped reply that says how to continue', async () => {
    const { ok, fails, scratch } = await gatewayWith({ 'huge.log': 'an entry in the log\n'.repeat(200_000) });
    fs.truncateSync(scratch.path('huge.log'), 500 * 1024 * 1024);
    const first = await ok('read_file', { path: 'huge.log' });
    const startLine = Number(first.match(/Continue with startLine: (\d+)/)[1]);
    expect(first.length).toBeLessThan(32_000);
    expect(first).toContain(`\n${startLine - 1}→an entry in the log\n[`);
    expect(await ok('read_file', { path: 'huge.log', startLine: 199_999, endLine: 199_999 })).toBe(
      '199999→an entry in the log',
    );
    expect(await fails('replace_in_file', { path: 'huge.log', find: 'a', replace: 'b' })).toContain('64 MiB');
  });

  test('a file that is one 5 MB line is read in columns', async () => {
    const line = Array.from({ length: 700_000 }, (_, index) => `${index}é`).join('');
    const { ok } = await gatewayWith({ 'min.js': line });
    const first = await ok('read_file', { path: 'min.js', raw: true });
    const startColumn = Number(first.match(/startColumn: (\d+)/)[1]);
    expect(first.split('\n')[0]).toBe(line.slice(0, startColumn - 1));
    expect((await ok('read_file', { path: 'min.js', raw: true, startColumn: 3_000_001 })).slice(0, 50)).toBe(
      line.slice(3_000_000, 3_000_050),
    );
  });

  test('a folder and a binary file say what they are', async () => {
    const { fails } = await gatewayWith({ 'src/a.bin': Buffer.from([1, 0, 2, 0, 0, 255]) });
    expect(await fails('read_file', { path: 'src' })).toContain('is a folder');
    expect(await fails('read_file', { path: 'src/a.bin' })).toContain('is a binary file');
  });

  test.skipIf(lacks('mkfifo'))('a FIFO says what it is, and blocks nothing', async () => {
    const { ok, fails, scratch } = await gatewayWith();
    execFileSync('mkfifo', [scratch.path('pipe')]);
    expect(await fails('read_file', { path: 'pipe' })).toContain('FIFO');
    expect(await fails('write_file', { path: 'pipe', content: 'x' })).toContain('FIFO');
    expect(await fails('grep_files', { pattern: 'x', path: 'pipe' })).toContain('FIFO');
    expect(await ok('grep_files', { pattern: 'x' })).toBe('No matches.');
  });
});

describe('searching', () => {
  test('nested .git folders are skipped at any depth', async () => {
    const nested = Array.from({ length: 30 }, (_, index) => [
      `${'d/'.repeat(index % 5)}r${index}/.git/config`,
      'needle',
    ]);
    const { ok } = await gatewayWith({ ...Object.fromEntries(nested), 'a.txt': 'needle' });
    expect(await ok('grep_files', { pattern: 'needle', includeIgnored: true })).toBe('a.txt:1:needle');
    expect(await ok('find_files', { glob: '*' })).toBe('a.txt');
  });

  test('a broad search is capped, with a count and a way to continue', async () => {
    const files = Array.from({ length: 40 }, (_, index) => [`f${index}.txt`, `needle ${'x'.repeat(400)}\n`.repeat(25)]);
    const { ok } = await gatewayWith(Object.fromEntries(files));
    const seen = new Set();
    for (let cursor = 0; cursor !== undefined; ) {
      const page = await ok('grep_files', { pattern: 'needle', maxResults: 200, cursor });
      expect(page.length).toBeLessThan(32_000);
      expect(page).toContain('of 1000 matching lines');
      for (const place of page.match(/^f\d+\.txt:\d+/gm)) seen.add(place);
      const next = page.match(/cursor: (\d+)/)?.[1];
      cursor = next && Number(next);
    }
    expect(seen.size).toBe(1000);
  });

  test.each([
    ['a repository', { '.git/HEAD': 'x' }],
    ['a plain folder', {}],
  ])('in %s, dependencies and ignored files take an opt-in', async (_name, extra) => {
    const files = {
      '.gitignore': 'out/\n*.log\n',
      'src/a.js': 'hit',
      'src/b.log': 'hit',
      'out/c.js': 'hit',
      'node_modules/p/d.js': 'hit',
    };
    const { ok } = await gatewayWith({ ...files, ...extra });
    expect(await ok('grep_files', { pattern: 'hit' })).toBe('src/a.js:1:hit');
    expect(await ok('grep_files', { pattern: 'hit', path: 'src', glob: '*.log' })).toBe('No matches.');
    expect(await ok('find_files', { glob: '*.js' })).toBe('src/a.js');
    expect(await ok('find_files', { glob: '*.js', includeIgnored: true })).toBe(
      'node_modules/p/d.js\nout/c.js\nsrc/a.js',
    );
    expect(await ok('find_files', { glob: '*.js', path: 'node_modules' })).toBe('node_modules/p/d.js');
    expect(await ok('list_dir')).toMatch(/^src\/\n\.gitignore \(11 B\)\n\[\d ignored/);
    expect(await ok('list_dir', { path: 'out' })).toBe('c.js (3 B)');
    expect(await ok('list_dir', { includeIgnored: true })).toContain('node_modules/');
  });
});
