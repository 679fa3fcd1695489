import { once } from 'node:events';
import { createServer, request } from 'node:http';
import { join } from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { SettingsSections } from '../../../orchestrator/config/configuration.js';
import { Home } from '../../../orchestrator/config/home.js';
import { openSettings } from '../../../orchestrator/config/settings.js';
import { CallModels } from '../../../orchestrator/host/model/call-models.js';
import { isLoopback } from '../../../orchestrator/host/model/model-choice.js';
import { Permit } from '../../../orchestrator/pipeline/permit.js';
import { Judge } from '../../../policy/judge.js';
import { prefersModel } from '../../../sdk/model.js';
import { startModelProvider } from '../../support/model-provider.js';
import { Scratch } from '../../support/scratch.js';

const png = { data: Buffer.from('89504e470d0a1a0a', 'hex'), mediaType: 'image/png' };

function modelsWith(settings, { level = 'standard', signal = new AbortController().signal } = {}) {
  const scratch = new Scratch();
  scratch.configure('settings.json', settings);
  const [home, credentials] = [new Home(scratch.env), new Set()];
  const configuration = new SettingsSections(openSettings(home), { environment: {}, credentials, storedSecret() {} });
  const permit = new Permit(new Judge({ level, rules: [] }, {}, { allowed: new Set(), isGranted: () => false }));
  permit.declare(prefersModel);
  permit.seal();
  return new CallModels({ configuration, credentials, home }, permit, { signal });
}

test('an OpenAI-compatible provider gives text, reads images and embeds', async () => {
  const provider = await startModelProvider({ reply: ({ model }) => `I am ${model}.` });
  const models = modelsWith(provider.settings);
  expect(await models.generate({ prompt: 'Who?', system: 'Be brief.', maxOutputTokens: 9 })).toEqual({
    text: 'I am chat.',
    model: 'local/chat',
    isCut: false,
    inputTokens: 7,
    outputTokens: 3,
  });
  expect((await models.generate({ prompt: 'What?', images: [png] })).text).toBe('I am eyes.');
  expect((await models.generate({ prompt: 'Who?', model: 'local/meta/llama' })).text).toBe('I am meta/llama.');
  expect((await models.embed(['a dog', 'a car'])).map((vector) => vector.indexOf(1))).toEqual([0, 1]);

  const [first, second] = provider.requests;
  expect(first.headers.authorization).toBe('Bearer stand-in-key-0123456789');
  expect(first.body).toMatchObject({ max_tokens: 9, messages: [{ role: 'system', content: 'Be brief.' }, {}] });
  expect(second.body.messages[0].content[0].image_url.url).toBe('data:image/png;base64,iVBORw0KGgo=');
});

test('a credential is masked in what a provider is sent', async () => {
  const provider = await startModelProvider();
  const models = modelsWith(provider.settings);
  const text = 'const key = "stand-in-key-0123456789";';
  await models.generate({ prompt: text, system: text });
  await models.embed([text]);
  const sent = JSON.stringify(provider.requests.map(({ body }) => body));
  expect(sent).not.toContain('stand-in-key');
  expect(sent.match(/gezel:redacted/g)).toHaveLength(3);
});

test('requests take the proxy', async () => {
  const provider = await startModelProvider();
  const asked = [];
  const proxy = createServer((incoming, outgoing) => {
    const { url, method, headers } = incoming;
    asked.push(url);
    const relayed = request(new URL(new URL(url).pathname, provider.baseUrl), { method, headers }, (answer) =>
      answer.pipe(outgoing.writeHead(answer.statusCode, answer.headers)),
    );
    incoming.pipe(relayed);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  provider.settings.providers.local.baseUrl = 'http://models.invalid/v1';
  const network = { proxy: `http://127.0.0.1:${proxy.address().port}`, noProxy: '' };
  const models = modelsWith({ ...provider.settings, network });
  provider.faults.push({ status: 503 });
  expect((await models.generate({ prompt: 'Hi' })).text).toBe('Hello.');
  expect(asked).toEqual(Array(2).fill('http://models.invalid/v1/chat/completions'));
  await once(proxy.close(), 'close');
  await expect(models.generate({ prompt: 'Hi' })).rejects.toThrow('Correct network.proxy');
});

test('OpenAI and Anthropic each get the request in their own form', async () => {
  const openAi = await startModelProvider({ type: 'openai' });
  await modelsWith(openAi.settings).generate({ prompt: 'Hi', maxOutputTokens: 9 });
  expect(openAi.requests[0].body.max_completion_tokens).toBe(9);
  expect(openAi.requests[0].body).not.toHaveProperty('max_tokens');

  const anthropic = await startModelProvider({ type: 'anthropic' });
  anthropic.settings.providers.local.baseUrl = anthropic.baseUrl.replace('/v1', '');
  anthropic.settings.models.embedding = 'local/embed';
  const models = modelsWith(anthropic.settings);
  expect((await models.generate({ prompt: 'What?', images: [png] })).text).toBe('Hello.');
  const [{ path, headers, body }] = anthropic.requests;
  expect([path, headers['x-api-key']]).toEqual(['/v1/messages', 'stand-in-key-0123456789']);
  expect(body.messages[0].content[0].source).toEqual({ type: 'base64', media_type: 'image/png', data: 'iVBORw0KGgo=' });
  await expect(models.embed(['a'])).rejects.toThrow('Anthropic has no embedding models');
});

test('passing faults are tried again, and lasting ones name their fix', async () => {
  const provider = await startModelProvider();
  const models = modelsWith(provider.settings);
  const ask = (limits) => models.generate({ prompt: 'Hi', ...limits });
  provider.faults.push({ status: 429 }, { status: 503 });
  expect((await ask()).text).toBe('Hello.');
  provider.faults.push({ status: 500 }, { status: 500 }, { status: 500, message: 'Out of memory' });
  await expect(ask()).rejects.toThrow('local/chat failed 3 times with HTTP 500: Out of memory. Try again later.');
  provider.faults.push({ status: 401, message: 'Wrong key' });
  await expect(ask()).rejects.toThrow('HTTP 401: Wrong key. Check providers.local.apiKey.');
  provider.faults.push({ status: 307, headers: { location: `${provider.baseUrl}/elsewhere` } });
  await expect(ask()).rejects.toThrow('redirects to');
  expect(provider.requests).toHaveLength(8);
  provider.faults.push('hang');
  await expect(ask({ timeoutMs: 100 })).rejects.toThrow('did not answer within 0.1 s');

  const stopped = await startModelProvider();
  stopped.stop();
  await expect(modelsWith(stopped.settings).generate({ prompt: 'Hi' })).rejects.toThrow(
    /Cannot reach .* Start the server/,
  );
});

test('cancelling the call ends the request', async () => {
  const controller = new AbortController();
  const provider = await startModelProvider({ reply: () => new Promise(() => controller.abort(new Error('Stop.'))) });
  const models = modelsWith(provider.settings, { signal: controller.signal });
  await expect(models.generate({ prompt: 'Hi' })).rejects.toThrow('Stop.');
});

test('lockdown allows only models on this machine', async () => {
  const settings = {
    providers: { far: { type: 'openai' }, near: { type: 'openai-compatible', baseUrl: 'http://localhost:1/v1' } },
    models: { default: 'far/gpt', vision: 'near/llava' },
  };
  const models = modelsWith(settings, { level: 'lockdown' });
  expect([models.available('default'), models.available('vision')?.name]).toEqual([undefined, 'near/llava']);
  expect(modelsWith(settings).available('default').name).toBe('far/gpt');
  const hosts = ['127.0.0.1', '[::1]', '127.0.0.1.example.com', 'localhost.example.com', '192.168.1.2'];
  expect(hosts.map(isLoopback)).toEqual([true, true, false, false, false]);
});

test('a missing or misnamed model says what to set', async () => {
  const providers = { local: { type: 'openai-compatible', baseUrl: 'http://127.0.0.1:1/v1' } };
  const models = modelsWith({ providers });
  expect(models.available('vision')).toBeUndefined();
  await expect(models.generate({ prompt: 'Hi', images: [png] })).rejects.toThrow('set models.vision');
  await expect(models.generate({ prompt: 'Hi', model: 'qwen3' })).rejects.toThrow('such as local/qwen3');
  await expect(models.generate({ prompt: 'Hi', model: 'locl/qwen3' })).rejects.toThrow('Did you mean local?');
});

test('gezel doctor asks each provider for its models', async () => {
  const provider = await startModelProvider({ models: ['chat:latest', 'eyez'] });
  const scratch = new Scratch();
  const models = { ...provider.settings.models, embedding: 'onnx:absent' };
  scratch.configure('settings.json', { ...provider.settings, models });
  const findings = (await scratch.json(['doctor'])).filter(({ check }) => check === 'models');
  expect(findings).toMatchObject([
    { status: 'ok', detail: 'default: local/chat, on this machine' },
    { status: 'note', detail: expect.stringContaining('does not list eyes. Did you mean eyez?') },
    { status: 'problem', detail: expect.stringContaining(`${join(scratch.home, 'absent')} holds no model.onnx`) },
  ]);
});
