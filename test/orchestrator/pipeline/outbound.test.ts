import { join } from 'node:path';
import { expect, test } from 'vitest';
import { holdsSecret } from '../../../orchestrator/pipeline/outbound.js';
import { openRecords } from '../../../orchestrator/store/shared-database.js';
import { connect } from '../../support/gateway.js';
import { repository, Scratch } from '../../support/scratch.js';

test('a limit rule counts a third-party tool by its server, and keeps secrets out of it', async () => {
  const scratch = new Scratch();
  const server = { command: process.execPath, args: [join(repository, 'test/support/echo-server.mjs')] };
  scratch.configure('mcp.json', { mcpServers: { slack: server, other: server } });
  scratch.configure('settings.json', { limits: { messagesPerMinute: 2 } });
  scratch.configure('policy.json', { rules: [{ verdict: 'limit', tool: '*_show' }] });
  const { ok, fails } = await connect(scratch, ['--allow', 'third-party']);

  expect(await fails('slack_show', { blocks: [{ text: `ghp_${'a1'.repeat(18)}` }] })).toContain('holds a secret');
  await ok('slack_show');
  await ok('mcp_call', { tool: 'slack_show' });
  expect(await fails('slack_show')).toContain('2 messages a minute on slack');
  await ok('other_show');

  const records = openRecords(join(scratch.home, 'state/outbound.db'), ['']);
  records.run('UPDATE sent SET at = at - 61000');
  await ok('slack_show');

  scratch.configure('policy.json', { rules: [{ verdict: 'limit', host: 'slack.com' }] });
  expect(await fails('slack_show')).toContain('a limit rule takes a tool');
});

test.each([
  ['The key is stored-value-here.', true],
  [`Try ${Buffer.from('stored-value-here').toString('base64')}`, true],
  ['password: hunter2abc9', true],
  [`AKIA${'IOSFODNN7EXAMPLE'}`, true],
  ['postgres://app:s3cr3tpw9@db.internal/app', true],
  ['Basic responsibilities start at 9, and the password is on the fridge', false],
  ['Fixed in 3f9a1c07b2de4f5a6b7c8d9e0f1a2b3c4d5e6f70, see https://a.example/pull/12?tab=files', false],
])('%s holds a secret: %s', (text, expected) => {
  expect(holdsSecret(text, ['stored-value-here'])).toBe(expected);
});
