import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { repository, Scratch } from '../support/scratch.js';
import { expectItWorks, npm, timeout } from './installed.js';

test('the MCP bundle passes its validator, and works once unpacked', { timeout }, async () => {
  const scratch = new Scratch();
  const file = (await npm(repository, 'run', '--silent', 'bundle')).trim();
  const folder = join(scratch.root, 'unpacked');
  await npm(scratch.root, 'exec', '--yes', '--', '@anthropic-ai/mcpb@2.1.2', 'unpack', file, folder);

  const { server, compatibility } = JSON.parse(readFileSync(join(folder, 'manifest.json'), 'utf8'));
  expect(compatibility.platforms).toEqual([process.platform]);
  const values = { __dirname: folder, 'user_config.workspace': scratch.workspace };
  const args = server.mcp_config.args.map((word) => word.replace(/\$\{(.+?)\}/g, (_match, name) => values[name]));
  await expectItWorks(scratch, join(folder, server.entry_point), args);
});
