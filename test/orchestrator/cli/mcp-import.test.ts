// biome-ignore-all lint/suspicious/noTemplateCurlyInString: configs write their variables so
import { readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import iconv from 'iconv-lite';
import { expect, test } from 'vitest';
import { Stowing } from '../../../orchestrator/actions/servers/stowing.js';
import { Variables } from '../../../orchestrator/config/servers/variables.js';
import { declaredIn } from '../../support/declared-servers.js';
import { holds } from '../../support/property.js';
import { Scratch } from '../../support/scratch.js';

const importing = (scratch, input, options) =>
  scratch.json(['mcp', 'import', '-'], {
    input: typeof input === 'string' || Buffer.isBuffer(input) ? input : JSON.stringify(input),
    ...options,
  });

function everythingIn(folder) {
  const paths = readdirSync(folder, { recursive: true }).map((name) => join(folder, name));
  return paths
    .filter((path) => statSync(path).isFile())
    .map((path) => readFileSync(path, 'latin1'))
    .join('\n');
}

test('values go to the secret store, never to a file in plain text, and come back at the start', async () => {
  const scratch = new Scratch({
    '.env': '\ufeff# keys\r\nexport FROM_FILE="plain-file value" # note\r\nHASH=a#b\r\nMODE=file\r\n',
  });
  const pathKey = 'Plain0Path1Key2Of3Some4Length';
  const servers = {
    local: {
      command: 'tool',
      args: ['--api-key', 'plain-argument', '${workspaceFolder}/a'],
      env: { KEY: 'plain-env', MODE: 'own' },
      envFile: '${workspaceFolder}/.env',
      cwd: 'sub',
    },
    'my remote': {
      url: 'https://${HOST:-example.test}/mcp?key=plain-query',
      headers: { Authorization: 'Bearer ${TOKEN}', 'X-Key': 'plain-header' },
    },
    keyed: { url: `https://example.test/s/${pathKey}/mcp` },
    off: { command: 'tool', disabled: true },
    asks: { command: 'tool', env: { KEY: '${input:key}' } },
    unset: { url: 'https://example.test/${NOWHERE}' },
    gezel: { command: 'gezel', args: ['serve'] },
  };
  const { imported, skipped } = await importing(scratch, { servers }, { env: { TOKEN: 'plain-shell' } });
  expect(imported).toEqual(['local', 'my remote', 'keyed', 'off']);
  expect(skipped.map(({ name, reason }) => `${name}: ${reason}`).join('\n')).toMatch(
    /^asks: .*\$\{input:key\}.*gezel secret set.*\nunset: .*NOWHERE.*\ngezel: This is Gezel itself/,
  );
  expect(everythingIn(scratch.home)).not.toMatch(/plain-|Plain0/);

  const { launch, server } = declaredIn(scratch);
  expect(launch('local')).toEqual({
    type: 'stdio',
    command: 'tool',
    args: ['--api-key', 'plain-argument', `${scratch.workspace}/a`],
    env: { KEY: 'plain-env', MODE: 'own', FROM_FILE: 'plain-file value', HASH: 'a#b' },
    cwd: scratch.path('sub'),
  });
  expect(launch('my remote')).toMatchObject({
    url: 'https://example.test/mcp?key=plain-query',
    headers: { Authorization: 'Bearer plain-shell', 'X-Key': 'plain-header' },
  });
  expect(launch('keyed').url).toContain(pathKey);
  expect(declaredIn(scratch, { TOKEN: 'newer' }).launch('my remote').headers.Authorization).toBe('Bearer newer');
  expect(server('off').status).toBe('disabled');

  await scratch.json(['mcp', 'remove', 'local']);
  expect((await scratch.json(['mcp', 'list'])).map(({ name }) => name)).toEqual(['keyed', 'my remote', 'off']);
  expect((await scratch.json(['secret', 'list'])).filter(({ name }) => name.startsWith('mcp.local.'))).toEqual([]);
});

test('a config loads with any BOM, comments, trailing commas or a repeated key, and as Codex’s TOML', async () => {
  const scratch = new Scratch();
  const text =
    '// mine\r\n{ "mcpServers": { "//": "a", "//": "b", "é": { "command": "tool", /* none */ "args": [], }, }, }';
  const encoded = ['utf-8', 'utf-16le', 'utf-16be', 'utf-32le', 'utf-32be'].map((name) =>
    iconv.encode(text, name, { addBOM: true }),
  );
  for (const input of encoded) {
    scratch.write('.mcp.json', input);
    expect(declaredIn(scratch).launch('é').command).toBe('tool');
  }
  for (const input of [encoded[1], '```json\n"é": { "command": "tool" },\n```\n'])
    expect((await importing(scratch, input)).imported).toEqual(['é']);

  const toml =
    '\ufeffmodel = "x"\n[mcp_servers.docs]\nurl = "https://example.test/mcp"\nbearer_token_env_var = "TOKEN"\n[mcp_servers."a.b"]\ncommand = "tool"\nstartup_timeout_sec = 100\nenv_vars = ["TOKEN"]\n[mcp_servers."a.b".env]\nA = "1"\n';
  expect((await importing(scratch, toml, { env: { TOKEN: 'from-shell' } })).imported).toEqual(['docs', 'a.b']);
  const { launch, server } = declaredIn(scratch);
  expect(launch('docs').headers).toEqual({ Authorization: 'Bearer from-shell' });
  expect([launch('a.b').env, server('a.b').startupTimeoutMs]).toEqual([{ A: '1', TOKEN: 'from-shell' }, 100_000]);
});

test('a broken file is an error with its line, a dry run writes nothing, and the home’s file keeps its comments', async () => {
  const scratch = new Scratch({
    'a.json': '{\n  "servers": {\n    "a": { "command" "x" }\n  }\n}',
    'a.toml': '[mcp_servers.a]\ncommand = x\n',
    'good.json': '{"b": {"command": "x", "env": {"A": "1"}}}',
  });
  const own = '\ufeff{\r\n\t// keep me\r\n\t"servers": {\r\n\t\t"a": { "command": "x" }\r\n\t}\r\n}\r\n';
  scratch.configure('mcp.json', own);
  const homeFile = () => readFileSync(join(scratch.home, 'mcp.json'), 'utf8');
  for (const [file, message] of [
    ['a.json', /a.json, line 3/],
    ['a.toml', /a.toml, line 2/],
    ['none.json', /^gezel: .*none.json.*exist/],
  ])
    expect(await scratch.cli(['mcp', 'import', file])).toMatchObject({
      status: 1,
      stderr: expect.stringMatching(message),
    });
  expect(await scratch.json(['mcp', 'import', 'good.json', '--dry-run'])).toEqual({ imported: ['b'], skipped: [] });
  expect([homeFile(), declaredIn(scratch).services.secrets().list()]).toEqual([own, []]);

  await scratch.json(['mcp', 'import', 'good.json']);
  expect(homeFile()).toMatch(/^\ufeff\{\r\n\t\/\/ keep me\r\n.*"a": \{ "command": "x" \}/s);
  expect(declaredIn(scratch).launch('b').env).toEqual({ A: '1' });
  expect(homeFile()).not.toMatch(/[^\r]\n/);
});

test('whatever an entry’s values are, it starts the same after an import as before', () => {
  const piece = fc.constantFrom(
    '${SET}',
    '${env:SET}',
    '${UNSET:-',
    '${SET:-x}',
    '${SET%/}',
    '${workspaceFolder}',
    '}',
    '{',
    '$',
    'Bearer ',
    'word',
    ':',
    '/',
    ' ',
  );
  const value = fc.array(piece, { maxLength: 5 }).map((parts) => parts.join(''));
  const variables = new Variables('/repo', { SET: 'a${B}' });
  holds(
    fc.property(value, value, (first, second) => {
      const target = { type: 'stdio', command: 'tool', args: ['--token', first], env: { A: first, B: second } };
      const { target: stowed, secrets } = new Stowing('server', target, {}, variables);
      const before = variables.fill(target, () => undefined).target;
      expect(variables.fill(stowed, (name) => secrets.get(name).value).target).toEqual(before);
    }),
    1000,
  );
});
