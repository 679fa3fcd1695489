import { createHash } from 'node:crypto';
import * as fs from 'node:fs';
import { expect, test } from 'vitest';
import { gatewayWith } from '../support/gateway.js';
import { lacks } from '../support/scratch.js';

const longName = `src/${'folder-ü/'.repeat(20)}notes.txt`;
const noise = createHash('shake256', { outputLength: 1_500_000 }).update('seed').digest();

test.skipIf(['tar', 'zip', 'xz', 'bzip2'].some(lacks))(
  'archives made by tar, zip, xz and bzip2 come out byte for byte',
  async () => {
    const { ok, fails, scratch } = await gatewayWith({
      [longName]: 'deep',
      'src/noise.bin': noise,
      'src/zeros.bin': Buffer.alloc(3_000_000),
    });
    fs.linkSync(scratch.path('src/noise.bin'), scratch.path('src/same.bin'));
    const recipes = {
      'a.zip': 'zip -qr a.zip src',
      'streamed.zip': 'zip -qr - src | cat > streamed.zip',
      'a.tar': 'tar cf a.tar src',
      'pax.tgz': 'tar --format=pax -czf pax.tgz src',
      'a.tar.xz': 'xz -1 < a.tar > a.tar.xz',
      'a.tar.bz2': 'bzip2 < a.tar > a.tar.bz2',
      'joined.tar.xz': '(head -c 99999 a.tar | xz -1; tail -c +100000 a.tar | xz -1) > joined.tar.xz',
      'joined.tar.bz2': '(head -c 99999 a.tar | bzip2; tail -c +100000 a.tar | bzip2) > joined.tar.bz2',
    };
    for (const [path, recipe] of Object.entries(recipes)) {
      expect((await scratch.run('sh', ['-c', recipe])).status).toBe(0);
      expect(await ok('list_archive', { path })).toContain(longName);
      await ok('extract_archive', { path, outputPath: `from-${path}` });
      expect(await scratch.run('diff', ['-r', 'src', `from-${path}/src`])).toMatchObject({ status: 0, stdout: '' });
      scratch.write('cut', scratch.bytes(path).subarray(0, 1_000_000));
      expect(await fails('extract_archive', { path: 'cut', outputPath: 'out' }), path).toContain(
        'damaged or incomplete',
      );
    }
    expect(scratch.exists('out')).toBe(false);
  },
);

test.skipIf(['tar', 'xz', 'bzip2'].some(lacks))(
  'a listing that stops early leaves the decompressors usable',
  async () => {
    const { ok, scratch } = await gatewayWith(
      Object.fromEntries(Array.from({ length: 1500 }, (_, index) => [`src/${index}`, 'x'])),
    );
    await scratch.run('sh', ['-c', 'tar cJf a.txz src; tar cjf a.tbz src; tar czf a.tgz src']);
    for (const path of ['a.txz', 'a.tbz', 'a.tgz']) {
      const pages = await Promise.all(
        [0, 5, 1499].map((offset) => ok('list_archive', { path, maxEntries: 5, offset })),
      );
      expect(pages[1]).toMatch(/more than 10 entries.*pass offset: 10/s);
      expect(pages[2]).toContain(', 1501 entries');
    }
  },
);
