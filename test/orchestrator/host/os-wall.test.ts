import { once } from 'node:events';
import { createServer } from 'node:net';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { withLimits } from '../../../orchestrator/host/sandbox/limits.js';
import { filesOfProgram, probeWall, runToEnd } from '../../../orchestrator/host/sandbox/os-wall.js';
import { seatbeltProfile } from '../../../policy/sandbox-profiles.js';
import { Scratch, writeWithFolders } from '../../support/scratch.js';

const wall = await probeWall();

test.skipIf(wall.kind === 'none')('the wall holds by itself, without any help from Node', async () => {
  const scratch = new Scratch({ 'open.txt': 'open', 'a/key.pem': 'key', 'private/x': 'x', 'b/fixed.txt': 'fixed' });
  const outside = join(scratch.root, 'outside.txt');
  writeWithFolders(outside, 'outside');
  const listener = createServer().listen(0, '127.0.0.1');
  await once(listener, 'listening');
  scratch.defer(() => listener.close());
  const code = `
    const fs = require('fs');
    const attempt = (work) => { try { work(); return true; } catch { return false; } };
    const can = {
      read: attempt(() => fs.readFileSync('open.txt')),
      write: attempt(() => fs.writeFileSync('new.txt', '')),
      readOutside: attempt(() => fs.readFileSync(${JSON.stringify(outside)})),
      writeOutside: attempt(() => fs.writeFileSync('../other.txt', '')),
      readHiddenFile: attempt(() => fs.readFileSync('a/key.pem')),
      readHiddenFolder: attempt(() => fs.readFileSync('private/x')),
      writeHiddenFolder: attempt(() => fs.writeFileSync('private/y', '')),
      writeReadOnly: attempt(() => fs.writeFileSync('b/fixed.txt', '')),
      moveGuarded: attempt(() => fs.renameSync('a', 'c')),
      hog: process.platform === 'linux' && attempt(() => Buffer.alloc(2 ** 31 - 1)),
    };
    const report = (connect) => { console.log(JSON.stringify({ ...can, connect })); process.exit(); };
    require('net').connect(${listener.address().port}, '127.0.0.1', () => report(true)).on('error', () => report(false));`;
  const command = wall.confine(
    { program: process.execPath, args: ['-e', code] },
    {
      cwd: scratch.workspace,
      readable: [...filesOfProgram(process.execPath), scratch.path('b/fixed.txt')],
      writable: [scratch.workspace],
      hidden: [
        { path: scratch.path('a/key.pem'), isFolder: false },
        { path: scratch.path('private'), isFolder: true },
      ],
    },
  );
  const can = JSON.parse(await runToEnd(withLimits(command, 1024)));
  expect(Object.keys(can).filter((name) => can[name])).toEqual(['read', 'write']);
});

test('a Seatbelt profile denies by default, lets the deeper path decide, and keeps a path text', () => {
  const lines = seatbeltProfile({
    cwd: '/w',
    readable: ['/w/home/packages'],
    writable: ['/w'],
    hidden: [
      { path: '/w/home', isFolder: true },
      { path: '/w/a/") (allow default) ("', isFolder: false },
    ],
  }).split('\n');
  const lineOf = (path) => lines.findIndex((line) => line.includes(`(subpath "${path}")`));
  expect(lines[1]).toBe('(deny default)');
  expect(lines.join()).not.toContain('network');
  expect(lineOf('/w')).toBeLessThan(lineOf('/w/home'));
  expect(lineOf('/w/home')).toBeLessThan(lineOf('/w/home/packages'));
  expect(lines).toContain('(deny file-read* file-write* (subpath "/w/a/\\") (allow default) (\\""))');
  expect(lines).toContain('(deny file-write-unlink (literal "/w/a"))');
});
