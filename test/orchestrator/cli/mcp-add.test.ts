import { readFileSync } from 'node:fs';
import { expect, test } from 'vitest';
import { wellKnownServers } from '../../../registry/gilde/toolsets.js';
import { parseEntry } from '../../../registry/servers/entry.js';
import { Scratch } from '../../support/scratch.js';

test('gezel mcp add declares a well-known server, and replaces nothing', async () => {
  for (const { entry } of wellKnownServers) expect(parseEntry(entry).target.type).toMatch(/^(stdio|http)$/);
  const scratch = new Scratch();
  scratch.configure('mcp.json', '// mine\n{ "mcpServers": { "stripe": { "command": "own-stripe" } } }');
  expect((await scratch.cli(['mcp', 'add', 'linear'])).stdout).toMatch(
    /^Added linear.*\n.*mcp login linear\n.*thirdParty/,
  );
  expect((await scratch.cli(['mcp', 'add', 'Linear'])).stdout).toContain('is already in');
  expect(await scratch.cli(['mcp', 'add', 'stripe'])).toMatchObject({
    status: 1,
    stderr: expect.stringContaining('mcp remove stripe'),
  });
  expect((await scratch.cli(['mcp', 'add', 'playwrite'])).stderr).toContain('Did you mean playwright?');
  expect(readFileSync(`${scratch.home}/mcp.json`, 'utf8')).toMatch(/^\/\/ mine.*mcp\.linear\.app.*own-stripe/s);
});
