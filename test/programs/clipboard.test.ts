import { once } from 'node:events';
import { expect, test } from 'vitest';
import { connect } from '../support/gateway.js';
import { lacks, Scratch } from '../support/scratch.js';

test.skipIf(lacks('Xvfb') || lacks('xclip'))(
  'xclip holds what was copied, even after the server has ended',
  async () => {
    const scratch = new Scratch();
    const display = scratch.spawn('Xvfb', ['-displayfd', '1', '-nolisten', 'tcp', '-noreset']);
    const env = { DISPLAY: `:${String(await once(display.stdout, 'data')).trim()}` };
    const answer = () => ({ action: 'accept', content: {} });
    const { ok, client, questions } = await connect(scratch, ['clipboard'], { env, answer });

    expect(await ok('pbpaste')).toBe('The clipboard holds no text.');
    const text = `-naïve 日本語 😀 $(x)\r\n${'long '.repeat(5000)}\n`;
    await ok('pbcopy', { text });
    expect(await ok('pbpaste')).toBe(text);
    expect(questions).toHaveLength(2);

    await client.close();
    expect((await scratch.run('xclip', ['-selection', 'clipboard', '-out'], { env })).stdout).toBe(text);
  },
);
