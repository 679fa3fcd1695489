import { describe, expect, test } from 'vitest';
import { eras, gatewayWith } from '../../support/gateway.js';
import { lacks } from '../../support/scratch.js';

const shell = (command) => ({ tool: 'run_shell', arguments: { command } });
const accept = (content = {}) => ({ action: 'accept', content });
const run = { name: 'three' };

/** A chain whose first step is allowed, and whose other two each ask. Every step leaves a mark. */
async function gatewayWithChain(options) {
  const gateway = await gatewayWith({ log: '' }, options);
  const first = { tool: 'append_to_file', arguments: { path: 'log', content: '1\n' } };
  await gateway.ok('chain_save', { ...run, steps: [first, shell('echo 2 >> log'), shell('echo 3 >> log')] });
  return Object.assign(gateway, { marks: () => gateway.scratch.read('log').replaceAll('\n', '') });
}

describe.each(eras)('a %s client', (era) => {
  test('is asked about each step in turn, and no step runs twice', async () => {
    const { ok, questions, marks } = await gatewayWithChain({ era, answer: () => accept() });
    expect(await ok('chain_run', run)).toContain('ran 3 steps');
    expect(marks()).toBe('123');
    expect(questions.map(({ message }) => message.match(/\$ (.*)/)[1])).toEqual(['echo 2 >> log', 'echo 3 >> log']);
    await ok('chain_run', run);
    expect(marks()).toBe('123123');
  });

  test('that refuses a step stops the chain there, and the reason comes back', async () => {
    const answer = () => accept({ decision: 'refuse', reason: 'not today' });
    const { fails, marks } = await gatewayWithChain({ era, answer });
    expect(await fails('chain_run', run)).toMatch(/stopped at step 2 of 3.*not today/s);
    expect(marks()).toBe('1');
  });

  test.skipIf(lacks('script'))('that cannot ask goes on through gezel approve, with job_wait or a repeat', async () => {
    const { ok, pending, scratch, marks } = await gatewayWithChain({ era });
    const second = await pending('chain_run', run);
    expect(await pending('chain_run', run)).toBe(second);
    expect(await pending('job_wait', { id: second, timeoutMs: 1 })).toBe(second);
    expect(marks()).toBe('1');

    await scratch.approve(second);
    const third = await pending('job_wait', { id: second });
    expect(third).not.toBe(second);
    await scratch.approve(third);
    await expect.poll(marks, { timeout: 20_000 }).toBe('123');
    expect(await (era === 'modern' ? ok('job_wait', { id: third }) : ok('chain_run', run))).toContain('ran 3 steps');
    expect(marks()).toBe('123');

    await pending('chain_run', run);
    expect(marks()).toBe('1231');
  });
});

test('a paused chain ends when its approval is denied, when it is cancelled, and when the approval expires', async () => {
  const { ok, fails, pending, scratch, marks } = await gatewayWithChain();
  const denied = await pending('chain_run', run);
  await scratch.cli(['deny', denied, '--reason', 'use make']);
  expect(await fails('job_wait', { id: denied })).toContain('use make');

  const cancelled = await pending('chain_run', run);
  expect(await ok('job_cancel', { id: cancelled })).toContain('Cancelled');
  expect(await scratch.json(['approvals'])).toEqual([]);

  scratch.configure('settings.json', { limits: { approvalMinutes: 0.01 } });
  const expired = await pending('chain_run', run);
  expect(await fails('job_wait', { id: expired })).toContain('expired');
  expect(marks()).toBe('111');
});
