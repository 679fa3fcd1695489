import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { encodeWav } from '../../../servers/audio/worker/wav.js';
import { githubStandIn } from '../../servers/git/github-stand-in.js';
import { scratchWithModel } from '../../support/agents.js';
import { browserGateway, hasNoBrowser, site } from '../../support/browser.js';
import { connect, gatewayWith } from '../../support/gateway.js';
import { repositoryWith } from '../../support/git.js';
import { loopback } from '../../support/loopback.js';
import { onlyPrograms } from '../../support/processes.js';
import { repository, Scratch } from '../../support/scratch.js';
import { hasNoWall } from '../../support/scripts.js';
import { endless, smallHeap as env, many, mebibyte } from './excess.js';

const accept = () => ({ action: 'accept', content: {} });

/** Each case is a call, and what its reply must say. */
async function expectRefusals({ call, ok }, cases) {
  for (const [tool, args, expected] of cases) {
    const { text } = await call(tool, args);
    expect.soft(text.slice(0, 1500) + text.slice(-500), tool).toMatch(expected);
    await ok('list_dir');
  }
}

test('the clipboard takes and gives only so much', async () => {
  const scratch = new Scratch();
  const programs = onlyPrograms(scratch, { pbcopy: 'exit 0', pbpaste: 'exec /usr/bin/yes' });
  await expectRefusals(await connect(scratch, [], { answer: accept, env: { ...env, ...programs } }), [
    ['pbcopy', { text: 'a'.repeat(1_000_001) }, '1000000'],
    ['pbpaste', {}, 'more than 4 MB'],
  ]);
});

test('a recording is refused for its length, and an upload for its size', async () => {
  const silence = (seconds, rate) => encodeWav({ rate, samples: new Float32Array(seconds * rate) });
  const files = { 'long.wav': silence(7201, 4000), 'large.wav': silence(900, 16_000) };
  const gateway = await gatewayWith(files, { settings: { audio: { transcription: { type: 'pocketsphinx' } } }, env });
  await expectRefusals(gateway, [['transcribe_audio', { audio: { path: 'long.wav' } }, 'longer than two hours']]);

  const transcription = { type: 'openai', baseUrl: `${(await site({})).url}/v1`, apiKey: 'dummy' };
  gateway.scratch.configure('settings.json', { audio: { transcription } });
  await expectRefusals(gateway, [['transcribe_audio', { audio: { path: 'large.wav' } }, 'larger than the 25 MiB']]);
});

test("GitHub's lists are cut, and a long rate limit is not waited out", async () => {
  const changed = many(4000, (index) => ({ filename: `f${index}`, status: 'added', additions: 1, deletions: 0 }));
  const github = await githubStandIn({ 'GET pulls/1/files': changed });
  const settings = { github: { hosts: { 'git.corp.invalid': { apiUrl: github.apiUrl } } } };
  const options = { args: ['--allow', 'network'], env: { ...env, GH_ENTERPRISE_TOKEN: 'dummy-token' }, settings };
  const gateway = await repositoryWith({}, options);
  gateway.git('remote', 'add', 'origin', 'git@git.corp.invalid:acme/shop.git');
  await gateway.ok('github_pr_files', { number: 1 });
  expect(github.requests.filter(({ url }) => url.includes('/files'))).toHaveLength(30);

  github.failures.push([429, { message: 'rate limit' }, { 'retry-after': '3600' }]);
  await expectRefusals(gateway, [['github_pr_files', { number: 1 }, /try again/i]]);
});

test('a language server is given no huge file, and may send no huge answer', async () => {
  const server = (extension, ...args) => ({ command: process.execPath, args, extensions: [extension], trusted: true });
  const flood = `process.stdout.write('Content-Length: 4000000000\\r\\n\\r\\n');
    (${endless.toString().replace('mebibyte', mebibyte)})(process.stdout)`;
  const servers = {
    toy: server('toy', join(repository, 'test/support/language-server.mjs')),
    flood: server('flood', '-e', flood),
  };
  const files = { 'big.toy': 'one '.repeat(2 * mebibyte), 'a.flood': 'one' };
  await expectRefusals(await gatewayWith(files, { settings: { lsp: { servers, timeoutSeconds: 5 } }, env }), [
    ['lsp', { action: 'hover', path: 'big.toy', symbol: 'one' }, '4 MiB'],
    ['lsp', { action: 'hover', path: 'a.flood', symbol: 'one' }, 'larger than 32 MiB'],
  ]);
});

test('a caller with a thousand agents that have not ended starts no more', async () => {
  const { scratch } = await scratchWithModel(() => new Promise(() => {}));
  const gateway = await connect(scratch, [], { env });
  for (let index = 0; index < 1000; index++) await gateway.ok('spawn_agent', { prompt: 'Wait' });
  await expectRefusals(gateway, [['spawn_agent', { prompt: 'Wait' }, '1000 agents that have not ended']]);
});

test.each([
  ['openai-compatible', 'text/event-stream'],
  ['openai-compatible', 'application/json'],
  ['anthropic', 'text/event-stream'],
])('an endless reply of a model (%s, %s) is given up', async (type, contentType) => {
  const { url } = await loopback((_, response) => endless(response.setHeader('content-type', contentType)));
  const settings = { providers: { local: { type, baseUrl: `${url}/v1` } }, models: { default: 'local/chat' } };
  await expectRefusals(await gatewayWith({}, { settings, env }), [
    ['delegate_task', { prompt: 'Ramble' }, 'answered with more than 48 MiB'],
  ]);
});

describe.skipIf(hasNoWall)('plain Node code', () => {
  const program = (code) => `import fs from 'node:fs'; import os from 'node:os'; ${code}`;

  test('is stopped at its limits on output, memory and the size of a file', async () => {
    const files = {
      'loud.mjs': program(`for (;;) try { fs.writeSync(1, 'a'.repeat(${mebibyte})); } catch {}`),
      'greedy.mjs': program('const all = []; for (;;) all.push(Buffer.alloc(1e7, 1));'),
      'vast.mjs': program(`fs.writeSync(fs.openSync(os.tmpdir() + '/a', 'w'), 'a', 2048 * ${mebibyte});`),
    };
    await expectRefusals(await gatewayWith(files, { settings: { scripts: { memoryMegabytes: 64 } }, env }), [
      ['run_nodejs_script', { path: 'loud.mjs' }, '256 MiB'],
      ['run_nodejs_script', { path: 'greedy.mjs' }, 'out of memory'],
      ['run_nodejs_script', { path: 'vast.mjs' }, /EFBIG|SIGXFSZ/],
    ]);
  });

  test('does not run where too many files would have to be masked', async () => {
    const keys = Object.fromEntries(many(1001, (index) => [`keys/${index}.pem`, '']));
    await expectRefusals(await gatewayWith({ ...keys, 'a.mjs': '' }, { env }), [
      ['run_nodejs_script', { path: 'a.mjs' }, 'More than 1000 separate files'],
    ]);
  });

  test('keeps nothing of changes that are too many or too large', async () => {
    const files = {
      'many.mjs': program(`for (let name = 0; name <= 5000; name++) fs.writeFileSync('made' + name, '');`),
      'large.mjs': program(`fs.writeSync(fs.openSync('made', 'w'), 'a', 257 * ${mebibyte});`),
    };
    const gateway = await gatewayWith(files, { env });
    await expectRefusals(
      gateway,
      Object.keys(files).map((path) => ['run_nodejs_script', { path }, 'so nothing was kept']),
    );
    expect(await gateway.ok('list_dir')).not.toContain('made');
  });
});

test.skipIf(hasNoBrowser)('a page gets ten tabs, and only so many bytes each way', async () => {
  const pages = await site({
    '/tabs': `<script>for (let tab = 0; tab < 14; tab++) open('/tab')</script>`,
    '/tab': `<script>setInterval(() => fetch('/alive?' + (window.id ??= Math.random())), 200)</script>`,
    '/alive': '',
    '/endless': (_, response) => endless(response.setHeader('content-type', 'application/octet-stream')),
    '/download': `<script>fetch('/endless').then((reply) => reply.blob()).catch(() => {})</script>`,
    '/upload': `<script>fetch('/alive', { method: 'POST', body: 'a'.repeat(11 * ${mebibyte}) })</script>`,
  });
  const gateway = await browserGateway({}, { servers: [pages], allow: 'exec,network,send', env });
  await expectRefusals(gateway, [
    ['browse_web', { url: `${pages.url}/download` }, '64 MiB'],
    ['browse_web', { url: `${pages.url}/upload` }, '10 MiB'],
  ]);
  await gateway.ok('browse_web', { url: `${pages.url}/tabs` });
  const tabsHeardOfLately = () => new Set(pages.requests.splice(0).flatMap(({ url }) => url.split('?').slice(1))).size;
  await expect.poll(tabsHeardOfLately, { interval: 2000, timeout: 30_000 }).toBeGreaterThan(0);
  await expect.poll(tabsHeardOfLately, { interval: 2000, timeout: 30_000 }).toBeLessThanOrEqual(9);
});
