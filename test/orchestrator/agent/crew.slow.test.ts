import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { scratchWithModel } from '../../support/agents.js';
import { crewStory, pageBook } from '../../support/crew-story.js';
import { entry } from '../../support/scratch.js';
import { wireFormats } from '../../support/scripted-model.js';

const page = '../home/projects/shop/workspace/page.md';
const start = ['run', 'Open a shop', '--role', 'meester', '--allow', 'write'];

async function setUp(type, onRequest = () => {}) {
  const script = (request) => {
    onRequest();
    return crewStory(request);
  };
  const { scratch, requests } = await scratchWithModel(script, { type });
  scratch.configure('craftbooks/page.json', pageBook);
  return { scratch, requests };
}

async function endStateOf(scratch) {
  const tasks = await scratch.cli(['call', 'list_tasks', '{"project": "shop"}']);
  return {
    page: scratch.read(page),
    tasks: tasks.stdout.match(/shop\/\d|complete|active|paused/g),
    projects: (await scratch.json(['project', 'list'])).map(({ id }) => id),
    agents: (await scratch.json(['sessions'])).map(({ gezel, status }) => `${gezel} ${status}`),
    isWhole: (await scratch.cli(['history', 'verify'])).status === 0,
  };
}

const endState = {
  page: 'A fine shop.\nPrice: 3\n',
  tasks: ['shop/1', 'complete', 'shop/2', 'complete'],
  projects: ['shop', 'work'],
  agents: ['reviewer done', 'developer done', 'voorman done', 'meester done'],
  isWhole: true,
};

describe.each(wireFormats)('a crew on the %s format', (type) => {
  test('gets a task through its gate, as one tree of calls that undo reverses', async () => {
    const { scratch, requests } = await setUp(type);
    const { answer, run } = await scratch.json(start);
    expect(answer).toBe('The shop is ready.');
    expect(await endStateOf(scratch)).toEqual(endState);
    expect(requests.map(({ last }) => last).join('\n')).toMatch(/[Rr]eject.*Price.*Good\./s);

    const calls = await scratch.json(['history', '--run', run]);
    const pathTo = (call) =>
      call ? `${pathTo(calls.find(({ id }) => id === call.parent))} > ${call.caller} ${call.tool}` : '';
    expect(calls.map(pathTo)).toEqual(
      expect.arrayContaining([
        expect.stringMatching(
          /^ > meester agent > meester start_project.* > voorman agent > voorman invoke_craftbook > developer agent > developer append_to_file$/,
        ),
        expect.stringMatching(/voorman agent > voorman consult_reviewer > reviewer agent > reviewer read_file$/),
      ]),
    );
    expect((await scratch.cli(['undo', '--run', run])).status).toBe(0);
    expect(scratch.exists(page)).toBe(false);
  });

  test('reaches the same end state after ten kills', async () => {
    // Each process gets one or two replies, and dies some milliseconds into acting on the last.
    const seed = Number(process.env.GEZEL_SEED ?? wireFormats.indexOf(type));
    const kills = fc.sample(fc.noBias(fc.record({ replies: fc.integer({ min: 1, max: 2 }), ms: fc.nat(60) })), {
      seed,
      numRuns: 10,
    });
    let onRequest = () => {};
    const { scratch } = await setUp(type, () => onRequest());
    for (const [index, { replies, ms }] of kills.entries()) {
      const child = scratch.spawn(process.execPath, [
        entry,
        ...(index === 0 ? start : ['run', '--resume', '--allow', 'write']),
      ]);
      let left = replies;
      onRequest = () => --left === 0 && sleep(ms).then(() => child.kill('SIGKILL'));
      await child.closed;
    }
    onRequest = () => {};
    expect((await scratch.cli(['run', '--resume', '--allow', 'write'])).stdout).toBe('The shop is ready.\n');
    expect(await endStateOf(scratch)).toEqual(endState);
  }, 120_000);
});
