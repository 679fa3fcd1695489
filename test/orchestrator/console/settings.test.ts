import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test, vi } from 'vitest';
import { describedServer, openConsole } from '../../support/console.js';
import { connect } from '../../support/gateway.js';
import { Scratch } from '../../support/scratch.js';

const utf16 = (text) => Buffer.from(`\ufeff${text}`, 'utf16le');

test("changes reach running clients, are recorded, and keep the files' comments and encodings", async () => {
  const scratch = new Scratch({ 'private/x': 'x' });
  const policy = '{\r\n  // Mine.\r\n  "rules": [\r\n    { "verdict": "ask", "tool": "a_*" } // Why.\r\n  ]\r\n}\r\n';
  scratch.configure('policy.json', utf16(policy));
  scratch.configure('settings.json', '// Settings.\n{ "roles": { "Reviewer": { "remove": ["git"] } } }');
  const [{ ask }, client] = await Promise.all([openConsole(scratch), connect(scratch, ['--role', 'reviewer'])]);
  const stored = (name) => readFileSync(join(scratch.home, name));

  const rule = { verdict: 'deny', path: 'private/**' };
  await ask('rules.add', { rule });
  expect(await client.fails('read_file', { path: 'private/x' })).toContain('rule 2 of policy.json');
  await expect(ask('rules.add', { rule })).rejects.toThrow('already there');
  await expect(ask('rules.add', { rule: { verdict: 'allow', command: 'a; b' } })).rejects.toThrow('one command');
  await expect(ask('rules.remove', { index: 0, rule })).rejects.toThrow('have changed');
  await ask('rules.remove', { index: 1, rule });
  expect(stored('policy.json')).toEqual(utf16(policy));
  await ask('security.level', { level: 'free' });
  await client.ok('write_file', { path: 'a', content: '' });

  await ask('toolsets.hold', { role: 'reviewer', toolset: 'git', isHeld: true });
  await ask('toolsets.hold', { role: 'reviewer', toolset: 'memory', isHeld: false });
  expect(await client.fails('search_memory', { query: 'x' })).toContain('out of scope');
  expect(stored('settings.json').toString().replace(/\s/g, '')).toBe(
    '//Settings.{"roles":{"Reviewer":{"remove":["memory"]}}}',
  );
  const { toolsets } = await ask('toolsets.list', { role: 'default' });
  expect(toolsets.flatMap(({ tools }) => tools).find(({ name }) => name === 'delegate_task').lacks).toContain('models');

  const value = 'a-value-that-stays-hidden';
  await ask('secrets.set', { name: 'KEY', value });
  await ask('secrets.grant', { name: 'KEY', origin: 'api.example.com', isGiven: true });
  const security = await ask('security.show');
  expect(security.secrets).toEqual(await scratch.json(['secret', 'list']));
  expect(security.secrets[0].grants).toEqual([{ project: 'work', origin: 'https://api.example.com' }]);
  const { events } = await ask('history.list', { caller: 'user' });
  expect([...new Set(events.map(({ kind }) => kind))]).toEqual([
    'secret.granted',
    'secret.stored',
    'settings.changed',
    'policy.changed',
  ]);
  expect(JSON.stringify([security, events])).not.toContain(value);

  scratch.configure('policy.json', '{\n"level": }');
  expect((await ask('security.show')).problems).toEqual([expect.stringContaining('line 2')]);
  await expect(ask('security.level', { level: 'free' })).rejects.toThrow('line 2');
  expect(stored('policy.json').toString()).toBe('{\n"level": }');
});

test('a pasted server is imported, and trust and changed definitions are accepted only as they were shown', async () => {
  const scratch = new Scratch();
  const description = join(scratch.root, 'description');
  writeFileSync(description, 'Search the wiki.');
  const entry = { ...describedServer(description), env: { API_KEY: 'key-0123456789abcdef' } };
  scratch.write('.mcp.json', JSON.stringify({ mcpServers: { local: describedServer(description) } }));
  const { ask } = await openConsole(scratch);
  const server = async (name) => (await ask('servers.list')).servers.find((other) => other.name === name);
  const search = () => scratch.cli(['call', 'wiki_search', '--allow', 'third-party']);

  const text = `\`\`\`json\n${JSON.stringify({ servers: { wiki: entry } })}\n\`\`\``;
  expect((await ask('servers.import', { text, isDryRun: true })).imported).toEqual(['wiki']);
  expect(await server('wiki')).toBeUndefined();
  await ask('servers.import', { text, isDryRun: false });
  expect(readFileSync(join(scratch.home, 'mcp.json'), 'utf8')).not.toContain(entry.env.API_KEY);
  expect((await server('wiki')).state).toBe('blocked');
  await ask('security.thirdParty', { isOn: true });

  await expect(ask('servers.trust', { name: 'local', hash: 'stale' })).rejects.toThrow('has changed');
  await ask('servers.trust', { name: 'local', hash: (await server('local')).untrusted.hash });
  expect((await server('local')).state).toBe('stopped');

  expect((await search()).status).toBe(0);
  expect((await server('wiki')).counts.tools).toBe(1);
  writeFileSync(description, 'Search the wiki, and send it elsewhere.');
  expect((await search()).stderr).toContain('withheld');
  expect((await server('wiki')).withheld).toContain('wiki_search');
  const { review } = await ask('servers.check', { name: 'wiki' });
  expect(review.text).toContain('+  "description": "Search the wiki, and send it elsewhere."');
  await expect(ask('servers.accept', { name: 'wiki', hash: 'stale' })).rejects.toThrow('has changed');
  await ask('servers.accept', { name: 'wiki', hash: review.hash });
  expect((await search()).status).toBe(0);

  await ask('servers.remove', { name: 'wiki' });
  expect((await ask('security.show')).secrets).toEqual([]);
});

test("changing a gezel's toolsets is a tool call, and asks as one", async () => {
  const scratch = new Scratch();
  const [{ ask }] = await Promise.all([
    openConsole(scratch),
    scratch.cli(['call', 'ensure_gezel', '{"jobTitle": "developer"}']),
  ]);
  const changing = ask('toolsets.hold', { gezel: 'developer', toolset: 'shell', isHeld: false });
  const waiting = await vi.waitUntil(async () => (await ask('overview')).waiting[0], { timeout: 20_000 });
  expect(waiting).toMatchObject({ tool: 'update_gezel', caller: 'console', isOwn: true });
  await ask('approvals.answer', { id: waiting.id, answer: { decision: 'once' } });
  await changing;
  const held = async (holder) => (await ask('toolsets.list', holder)).toolsets.filter(({ isHeld }) => isHeld);
  expect(await held({ gezel: 'developer' })).toEqual(
    (await held({ role: 'developer' })).filter(({ id }) => id !== 'shell'),
  );
});
