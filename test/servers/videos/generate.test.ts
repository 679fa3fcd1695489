import { expect, test, vi } from 'vitest';
import { gatewayWith } from '../../support/gateway.js';
import { fault, mediaServer, savedArtifact } from '../../support/media.js';
import { plain } from '../../support/pictures.js';

const videos = { mp4: Buffer.from('\0\0\0\x18ftypisom-clip'), webm: Buffer.from('1a45dfa300', 'hex') };

/** Each look at the queue takes the next of `stages`; with none left, the graph is in the history. */
async function comfyUi(files, settings) {
  const state = { stages: [], container: 'mp4', history: undefined };
  const done = () => ({
    outputs: {
      save: { images: [{ filename: `a&b.${state.container}`, subfolder: 'gezel', type: 'output' }], animated: [true] },
    },
    status: { status_str: 'success', completed: true, messages: [] },
  });
  const server = await mediaServer({
    'POST /upload/image': ({ body }) => ({ name: body.get('image').name, subfolder: '', type: 'input' }),
    'POST /prompt': () => ({ prompt_id: 'p1', number: 5, node_errors: {} }),
    'GET /queue': () => {
      const [ours, other] = [
        [5, 'p1', {}, {}, []],
        [4, 'p0', {}, {}, []],
      ];
      const stage = state.stages.shift();
      if (stage === 'down') return new Response('', { status: 408 });
      return {
        queue_running: stage ? [stage === 'running' ? ours : other] : [],
        queue_pending: stage === 'pending' ? [ours] : [],
      };
    },
    'GET /history/p1': () => state.history ?? { p1: done() },
    'GET /view': ({ query }) => videos[query.get('filename').replace('a&b.', '')],
    'POST /queue': () => Buffer.alloc(0),
    'POST /interrupt': () => Buffer.alloc(0),
  });
  const gateway = await gatewayWith(files, { settings: { videos: { baseUrl: server.url, ...settings } } });
  const lastGraph = () => server.bodiesOf('POST /prompt').at(-1).prompt;
  return { ...gateway, server, state, lastGraph };
}

/** The inputs of each kind of node, once it is certain that every link leads somewhere. */
function inputsByType(graph) {
  const links = Object.values(graph).flatMap(({ inputs }) => Object.values(inputs).filter(Array.isArray));
  expect(
    Object.keys(graph)
      .filter((id) => id !== 'save')
      .sort(),
  ).toEqual([...new Set(links.map(([id]) => id))].sort());
  return Object.fromEntries(Object.values(graph).map(({ class_type, inputs }) => [class_type, inputs]));
}

test('LTX and WAN make a clip from text or an image, with progress', async () => {
  const { ok, scratch, server, state, lastGraph } = await comfyUi({
    'tall.jpg': await plain(200, 300).jpeg().toBuffer(),
  });
  const progress = [];
  state.stages = ['pending', 'down', 'running'];
  const reply = await ok(
    'generate_video',
    { prompt: 'A fox runs', width: 700, height: 400, numFrames: 50, seed: 3, saveAs: 'fox.mp4' },
    { onprogress: ({ message }) => progress.push(message) },
  );
  expect(reply).toContain('704x416, 49 frames at 24 fps, seed 3');
  expect([savedArtifact(scratch, reply), scratch.bytes('fox.mp4')]).toEqual([videos.mp4, videos.mp4]);
  expect(progress.join()).toMatch(/^Queued behind 1.*Generating/);
  expect(lastGraph().positive.inputs.text).toBe('A fox runs');
  expect(inputsByType(lastGraph())).toMatchObject({
    EmptyLTXVLatentVideo: { width: 704, length: 49 },
    SamplerCustom: { noise_seed: 3 },
    SaveVideo: { format: 'mp4' },
  });

  await ok('generate_video', { prompt: 'It turns', inputImage: { path: 'tall.jpg' } });
  const uploaded = server.bodiesOf('POST /upload/image')[0].get('image').name;
  expect(inputsByType(lastGraph())).toMatchObject({
    LoadImage: { image: uploaded },
    LTXVImgToVideo: { width: 512, height: 768 },
  });

  state.container = 'webm';
  await ok('generate_video', {
    prompt: 'Waves',
    model: 'wan',
    inputImage: { path: 'tall.jpg' },
    numFrames: 30,
    saveAs: 'waves.webm',
  });
  expect(inputsByType(lastGraph())).toMatchObject({
    Wan22ImageToVideoLatent: { length: 29, start_image: ['image', 0] },
    SaveWEBM: { fps: 24 },
  });
  expect(scratch.bytes('waves.webm')).toEqual(videos.webm);
});

test("the user's own workflow gets the arguments as values, and each failure is explained", async () => {
  const own = {
    1: {
      class_type: 'Any',
      inputs: { text: 'Film: {{prompt}}', seed: '{{seed}}', link: ['2', 0] },
      _meta: { title: 'Any' },
    },
  };
  const { ok, fails, server, state, lastGraph } = await comfyUi({}, { model: 'own', workflows: { own } });
  await ok('generate_video', { prompt: '"}, $& {{seed}}', seed: 8 });
  expect(lastGraph()[1].inputs).toEqual({ text: 'Film: "}, $& {{seed}}', seed: 8, link: ['2', 0] });

  const failure = (args) => fails('generate_video', { prompt: 'x', ...args });
  expect(await failure({ model: 'sora' })).toContain('Use one of: ltx, wan, own');
  expect(await failure({ inputImage: { data: 'AAAA' } })).toContain('takes no inputImage');
  expect(await failure({ saveAs: 'a.webm' })).toMatch(/saves mp4, so a\.webm was not written\. Saved as the artifact/);

  const errors = [
    { type: 'value_not_in_list', message: 'Value not in list', details: "ckpt_name: 'ltx.safetensors' not in []" },
  ];
  server.faults.push(
    fault(429, {}, { 'retry-after': '0' }),
    fault(400, {
      error: { message: 'Prompt outputs failed validation', details: '' },
      node_errors: { 1: { class_type: 'CheckpointLoaderSimple', errors } },
    }),
  );
  expect(await failure()).toMatch(/lacks a model file.*CheckpointLoaderSimple: ckpt_name/);
  const crash = ['execution_error', { node_type: 'KSampler', exception_message: 'CUDA out of memory.\n' }];
  state.history = { p1: { outputs: {}, status: { status_str: 'error', messages: [['execution_start', {}], crash] } } };
  expect(await failure()).toContain('ComfyUI failed in KSampler: CUDA out of memory. Ask for a smaller size');
  state.history = { p1: { outputs: {}, status: { status_str: 'success', messages: [] } } };
  expect(await failure()).toContain('without an MP4 or WebM file');
  state.history = {};
  expect(await failure()).toContain('no longer has the clip');
});

test("cancelling withdraws the clip, and interrupts nobody else's", async () => {
  const { call, server, state } = await comfyUi();
  for (const [round, stage] of ['pending', 'running'].entries()) {
    state.stages = Array(100).fill(stage);
    const cancel = new AbortController();
    await expect(
      call('generate_video', { prompt: 'x' }, { signal: cancel.signal, onprogress: () => cancel.abort() }),
    ).rejects.toThrow();
    await vi.waitFor(() => expect(server.bodiesOf('POST /queue')[round]).toEqual({ delete: ['p1'] }), 10_000);
    await vi.waitFor(() => expect(server.requests.at(-1).route).toBe(round ? 'POST /interrupt' : 'GET /queue'), 10_000);
  }
  expect(server.bodiesOf('POST /interrupt')).toEqual([{ prompt_id: 'p1' }]);
});
