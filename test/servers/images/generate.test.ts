import sharp from 'sharp';
import { expect, test } from 'vitest';
import { gatewayWith } from '../../support/gateway.js';
import { fault, mediaServer, savedArtifact, shownImage } from '../../support/media.js';
import { plain, scene } from '../../support/pictures.js';

const picture = await scene(3).png().toBuffer();
const encoded = picture.toString('base64');
const key = 'stand-in-key-0123456789';

test('OpenAI generates and edits once the user agrees, and its failures name the fix', async () => {
  const answer = () => ({ created: 1, data: [{ b64_json: encoded }] });
  const openAi = await mediaServer({ 'POST /v1/images/generations': answer, 'POST /v1/images/edits': answer });
  const { call, ok, fails, scratch, questions } = await gatewayWith(
    { 'in.jpg': await plain(40, 30).jpeg().toBuffer() },
    {
      settings: { images: { generator: { type: 'openai', baseUrl: `${openAi.url}/v1/` } } },
      env: { OPENAI_API_KEY: key },
      answer: () => ({ action: 'accept', content: {} }),
    },
  );

  openAi.faults.push(fault(429, { error: { message: 'Slow down' } }, { 'retry-after-ms': '1' }));
  const result = await call('generate_image', {
    prompt: 'A red fox',
    negativePrompt: 'snow',
    width: 512,
    height: 512,
    seed: 1,
    saveAs: 'art/fox.webp',
  });
  expect(result.text).toMatch(
    /^Generated 480x360\. Saved as the artifact generated\/a-red-fox-\w+\.webp, and as art\/fox\.webp.*\nThis API takes no seed\./,
  );
  expect(questions[0].message).toMatch(/with gpt-image-2:\s+A red fox.*art\/fox\.webp/s);
  expect(openAi.requests[1]).toMatchObject({ headers: { authorization: `Bearer ${key}` } });
  expect(openAi.requests[1].body).toEqual({
    model: 'gpt-image-2',
    prompt: 'A red fox\n\nAvoid: snow',
    size: '816x816',
  });
  expect((await sharp(scratch.bytes('art/fox.webp')).metadata()).format).toBe('webp');
  expect(shownImage(result)).toEqual(picture);

  const edited = await ok('generate_image', {
    prompt: 'Bluer',
    model: 'gpt-image-1',
    width: 1920,
    height: 1080,
    inputImages: [{ path: 'in.jpg' }, { data: `data:image/png;base64,${encoded}` }],
  });
  const [form] = openAi.bodiesOf('POST /v1/images/edits');
  expect([form.get('size'), form.getAll('image[]').map(({ type }) => type)]).toEqual([
    '1536x1024',
    ['image/png', 'image/png'],
  ]);
  expect(savedArtifact(scratch, edited)).toEqual(picture);

  const failure = async (response) => {
    const before = openAi.requests.length;
    openAi.faults.push(response);
    const text = await fails('generate_image', { prompt: 'x' });
    expect(openAi.requests).toHaveLength(before + 1);
    return text;
  };
  expect(await failure(fault(401, { error: { message: `Incorrect API key: ${key}` } }))).toMatch(
    /Incorrect API key: …\. Check images\.generator\.apiKey/,
  );
  expect(await failure(fault(429, { error: { message: 'Out of credit', code: 'insufficient_quota' } }))).toContain(
    'Out of credit',
  );
  expect(await failure(fault(429, {}, { 'retry-after': '90' }))).toContain('Try again in 90 s');
  expect(await failure(fault(500, { error: { message: 'Oops' } }))).toContain('HTTP 500: Oops');
  expect(await failure(fault(307, {}, { location: `${openAi.url}/other` }))).toContain('Redirects are not followed');
  expect(await failure(fault(200, { data: [] }))).toContain('returned no image');
  expect(await failure(fault(200, { data: [{ b64_json: 'AAAA' }] }))).toContain('not an image');
  expect(await failure(new Response('<html>Sign in</html>'))).toContain('Check images.generator.baseUrl');
});

test('AUTOMATIC1111 on this machine needs no consent, and gets the shape of the image to edit', async () => {
  const answer = () => ({ images: [encoded], parameters: {}, info: '{}' });
  const webUi = await mediaServer({
    'GET /sdapi/v1/sd-models': () => [{ title: 'dream.safetensors [ab12]', model_name: 'dream' }],
    'POST /sdapi/v1/txt2img': answer,
    'POST /sdapi/v1/img2img': answer,
  });
  const settings = { images: { generator: { type: 'automatic1111', baseUrl: webUi.url, apiKey: 'me:word' } } };
  const { ok, fails, pending } = await gatewayWith(
    { 'wide.png': await plain(2000, 1000).png().toBuffer(), 'taken.png/a': '' },
    { settings, args: [] },
  );

  expect(
    await ok('generate_image', {
      prompt: 'A fox',
      negativePrompt: 'snow',
      model: 'dream',
      width: 500,
      steps: 9,
      seed: 7,
    }),
  ).toContain('Seed: 7.');
  expect(webUi.requests.at(-1)).toMatchObject({
    headers: { authorization: `Basic ${btoa('me:word')}` },
    body: {
      prompt: 'A fox',
      negative_prompt: 'snow',
      width: 504,
      height: 504,
      steps: 9,
      seed: 7,
      override_settings: { sd_model_checkpoint: 'dream.safetensors [ab12]' },
    },
  });
  await ok('generate_image', { prompt: 'Dusk', inputImages: [{ path: 'wide.png' }], strength: 0.4 });
  expect(webUi.requests.at(-1).body).toMatchObject({
    width: 1024,
    height: 512,
    denoising_strength: 0.4,
    init_images: [expect.stringMatching(/^iVBOR/)],
  });

  expect(await fails('generate_image', { prompt: 'x', model: 'draem' })).toContain('Did you mean dream?');
  webUi.faults.push(
    fault(500, { error: 'OutOfMemoryError', detail: '', errors: 'CUDA out of memory' }),
    fault(404, { detail: 'Not Found' }),
  );
  expect(await fails('generate_image', { prompt: 'x' })).toContain('CUDA out of memory');
  expect(await fails('generate_image', { prompt: 'x' })).toContain('--api');

  const before = webUi.requests.length;
  await pending('generate_image', { prompt: 'x', saveAs: 'new.png' });
  expect(await fails('generate_image', { prompt: 'x', saveAs: 'taken.png' })).toContain('is no file');
  expect(await fails('generate_image', { prompt: 'x', inputImages: [{ data: 'in.png' }] })).toContain('not base64');
  expect(webUi.requests).toHaveLength(before);
});

test('a missing generator or key is named, and lockdown refuses a paid one', async () => {
  const { fails, toolNames, scratch } = await gatewayWith({}, { args: ['images'], policy: { level: 'lockdown' } });
  expect(await toolNames()).not.toContain('generate_image');
  expect(await fails('generate_image', { prompt: 'x' })).toContain('images.generator');

  const generator = { type: 'openai', baseUrl: (await mediaServer({})).url };
  scratch.configure('settings.json', { images: { generator } });
  expect(await fails('generate_image', { prompt: 'x' })).toContain('gezel secret set OPENAI_API_KEY');
  scratch.configure('settings.json', { images: { generator: { ...generator, apiKey: key } } });
  expect(await fails('generate_image', { prompt: 'x' })).toContain('Denied by policy');
});
