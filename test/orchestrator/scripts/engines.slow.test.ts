import { existsSync } from 'node:fs';
import { describe, expect, test } from 'vitest';
import { Scratch } from '../../support/scratch.js';
import { attempt, hasNoWall, script, scriptGateway } from '../../support/scripts.js';

const files = { requires: ['workspace.read', 'workspace.write'] };

describe.for(['node', 'quickjs'])('in %s', (engine) => {
  const it = test.skipIf(engine === 'node' && hasNoWall);

  it('a script gets its input, uses timers and logs, and leaves a trace', async () => {
    const { run, trace } = await scriptGateway({ engine, files: { 'a.txt': 'één' } });
    const body = `enum Mood { Good = 'good' }
      const text: string = await gezel.fs.read('a.txt');
      await new Promise((resolve) => setTimeout(resolve, 5));
      gezel.log('read', { text }, 1);
      console.warn('twice');
      const bytes = new TextEncoder().encode(text);
      const { parseCsv } = await import('@bendyline/gezel-sdk/checks');
      gezel.output({ ...gezel.input, mood: Mood.Good, bytes: bytes.length, back: new TextDecoder().decode(bytes), csv: parseCsv('a,b') });`;
    const inputs = { who: { type: 'string', description: '' }, times: { type: 'number', description: '', default: 2 } };
    const result = await run(body, { ...files, inputs }, { input: { who: '"\u0000\u2028😀' } });
    expect(result).toEqual({
      runId: expect.stringMatching(/^run_/),
      status: 'ok',
      output: { who: '"\u0000\u2028😀', times: 2, mood: 'good', bytes: 5, back: 'één', csv: [['a', 'b']] },
      callsSummary: [{ kind: 'fs.read', count: 1 }],
      logs: 'read {"text":"één"} 1\ntwice\n',
    });
    expect(await trace(result.runId)).toMatchObject({
      engine,
      status: 'ok',
      scriptName: 'probe',
      trigger: { kind: 'chat' },
      inputs: { times: 2 },
      calls: [{ kind: 'fs.read', argsSummary: '{"path":"a.txt"}', outputSummary: 'één' }],
    });
  });

  it('many calls at once are all answered, and bytes arrive whole', async () => {
    const { run, scratch } = await scriptGateway({ engine, files: { 'big.txt': 'é'.repeat(400_000) } });
    const body = `const bytes = Uint8Array.from({ length: 256 }, (_, index) => index);
      await gezel.fs.write('all.bin', bytes);
      const stats = await Promise.all(Array.from({ length: 50 }, () => gezel.fs.stat('all.bin')));
      gezel.output([stats.filter(({ size }) => size === 256).length, (await gezel.fs.readBytes('all.bin')).join() === bytes.join(), (await gezel.fs.read('big.txt')).length]);`;
    expect((await run(body, files)).output).toEqual([50, true, 400_000]);
    expect([...scratch.bytes('all.bin')]).toEqual([...Array(256).keys()]);
  });

  it("a failure names the script's own line", async () => {
    const { run } = await scriptGateway({ engine });
    const errorOf = async (body, meta) => (await run(body, meta)).error;
    expect(await errorOf('\nconst a = ;')).toBe('probe.ts:4: SyntaxError: Unexpected token.');
    expect(
      await errorOf('interface A {\n a: 1 }\nfunction f(a: A) {\n throw new RangeError("no"); }\nf({ a: 1 });'),
    ).toBe('probe.ts:6: RangeError: no');
    expect(await errorOf('\nawait gezel.fs.read("a");')).toMatch(
      /^probe.ts:4: .* capability workspace.read.*CAPABILITY_DENIED/,
    );
    expect(await errorOf('gezel.output(1);\ngezel.output(2);')).toMatch(/^probe.ts:4: .*called twice/);
    expect(await errorOf('async function main() {\n await gezel.fs.read("none"); }\nmain();', files)).toMatch(
      /^probe.ts:4: No file none/,
    );
    expect(await errorOf('setTimeout(() => {\n throw new Error("late"); });')).toBe('probe.ts:4: late');
    expect(await errorOf('const f = (): number => f() + 1;\nf();')).toMatch(
      /^probe.ts:3: RangeError: Maximum call stack/,
    );
    expect(await errorOf('await new Promise(() => {});')).toMatch(/promise that nothing will settle/);
    expect(await errorOf('throw { why: 1 };')).toBe('{"why":1}');
  });

  it('an endless loop, a memory hog and a flood each end clearly, and the gateway keeps serving', async () => {
    const { run, ok } = await scriptGateway({ engine, settings: { scripts: { memoryMegabytes: 48 } } });
    const looping = run('for (;;);', {}, { timeoutMs: 400 });
    expect(await ok('list_dir')).toBeDefined();
    expect((await looping).error).toMatch(/timed out after 0.4 s/);
    const hogs = ['new Array(100_000).fill(0.5)', 'new Uint8Array(2 ** 27)'].slice(
      0,
      process.platform === 'linux' ? 2 : 1,
    );
    for (const hog of hogs)
      expect((await run(`const kept = [];\nfor (;;) kept.push(${hog});`)).error).toMatch(/ran out of memory \(48 MB\)/);
    const flood = await run('for (;;) gezel.log("x".repeat(10_000));');
    expect(flood.error).toMatch(/logging more than 8 MiB/);
    expect(flood.logs.length).toBeLessThanOrEqual(4000);
    expect((await run('gezel.output("x".repeat(9 * 1024 ** 2));')).error).toMatch(/larger than 8 MiB/);
    expect((await run('gezel.output("fine");')).output).toBe('fine');
  });

  it('a script that is stopped in a loop is told which, and loops of every shape run as written', async () => {
    const { run } = await scriptGateway({ engine });
    const loops = `const seen = []; let n = 0;
      outer: for (let i = 0; i < 2; i++) while (true) { seen.push(i); continue outer }seen.push('a')
      do seen.push(n++)
      while (n < 2)
      for (; n < 3; n++)seen.push('b');gezel.output(seen.join(''));`;
    expect((await run(loops)).output).toBe('01a01b');
    const slowFlood = `const line = 'x'.repeat(1024 ** 2);
      while (true) { await new Promise((done) => setTimeout(done, 20)); gezel.log(line); }`;
    expect((await run(slowFlood)).error).toMatch(/logging more.*in the loop at probe.ts:4/);
  });

  it('a stored script imports its neighbours, and nesting stops at four', async () => {
    const { scratch, runNamed, trace } = await scriptGateway({ engine });
    const inputs = { level: { type: 'number', description: '', default: 1 } };
    const body = `import { next } from './lib/steps.js';
      ${attempt}
      await attempt(() => gezel.fs.write(gezel.input.level + '.txt', ''));
      gezel.output(await gezel.script.run('again', { level: next(gezel.input.level) }));`;
    scratch.configure('scripts/lib/steps.ts', 'export const next = (level: number) => level + 1;');
    scratch.configure('scripts/again.ts', script(body, { inputs }));
    scratch.configure(
      'scripts/first.ts',
      script(`await gezel.fs.write('first.txt', '');\ngezel.output(await gezel.script.run('again'));`, files),
    );
    const { runId, output } = await runNamed('first');
    expect(output.output.output.output).toMatchObject({
      status: 'error',
      error: expect.stringMatching(/at most 4 deep/),
    });
    // The nested script has its own capabilities, not its caller's.
    expect([scratch.exists('first.txt'), scratch.exists('1.txt')]).toEqual([true, false]);
    expect(await trace(output.runId)).toMatchObject({ undoRun: runId, trigger: { kind: 'nested' } });
  });
});

test.skipIf(hasNoWall)('in Node, a script has a scratch folder and nothing else', async () => {
  const { run, scratch } = await scriptGateway({ files: { 'a.txt': 'a' }, env: { MY_KEY: 'dummy' } });
  const body = `import fs from 'node:fs';
    import { execSync } from 'node:child_process';
    import { connect } from 'node:net';
    import { Worker } from 'node:worker_threads';
    const tries = {
      scratch: () => fs.writeFileSync('note.txt', ''),
      workspace: () => fs.readFileSync(${JSON.stringify(scratch.path('a.txt'))}),
      home: () => fs.readdirSync(${JSON.stringify(scratch.home)}),
      subprocess: () => execSync('true'),
      worker: () => new Worker('', { eval: true }),
      addon: () => process.dlopen({}, 'x.node'),
      socket: () => connect('./scratch.sock'),
      fetch: () => fetch('data:,'),
      sqlite: () => import('node:sqlite'),
    };
    const can = [];
    for (const [name, work] of Object.entries(tries)) await (async () => work())().then(() => can.push(name), () => {});
    gezel.output({ can, env: process.env, cwd: process.cwd() });`;
  const { output } = await run(body);
  expect([output.can, output.env]).toEqual([['scratch'], {}]);
  expect(existsSync(output.cwd)).toBe(false);
  const forged = await run(`import { writeSync } from 'node:fs';\nwriteSync(3, 'nonsense\\n');`);
  expect(forged.error).toMatch(/wrote to the channel/);
  expect((await run('process.exit(3);')).error).toBe('The script ended with exit code 3.');
});

test.runIf(process.platform === 'linux')('without a wall, only SDK imports and standard scripts run', async () => {
  const { run, runNamed, trace, fails } = await scriptGateway({ engine: 'quickjs', files: { 'a.js': '1' } });
  expect((await run('gezel.output([typeof process, typeof fetch, typeof outside]);')).output).toEqual(
    Array(3).fill('undefined'),
  );
  expect((await run("import 'node:fs';")).error).toMatch(
    /^probe.ts:3: Importing node:fs needs Node.*Install bubblewrap/,
  );
  expect((await run("await import('node:' + 'fs');")).error).toMatch(/node:fs cannot be imported in QuickJS/);
  expect(await fails('run_nodejs_script', { path: 'a.js' })).toMatch(/only inside an OS sandbox.*Install bubblewrap/);
  const gate = await runNamed('checkFileExists', { input: { file: 'a.js' } });
  expect(await trace(gate.runId)).toMatchObject({ engine: 'node', output: { decision: 'approve' } });
});

test('a scratch folder is removed by a later gateway once its own process is gone', async () => {
  const folders = [2 ** 31 - 1, process.pid].map((pid) => `gezel-script-${pid}-abc`);
  const temporary = new Scratch(Object.fromEntries(folders.map((folder) => [`${folder}/left.txt`, ''])));
  const { run } = await scriptGateway({ env: { TMPDIR: temporary.workspace, TEMP: temporary.workspace } });
  await run('');
  await expect.poll(() => folders.map((folder) => temporary.exists(folder))).toEqual([false, true]);
});
