import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { signal, turns } from '../support/agents.js';
import { lacksPostgres, startPostgres } from '../support/postgres.js';
import { lacks } from '../support/scratch.js';
import { call } from '../support/scripted-model.js';
import { startFleet } from './fleet.js';

const patiently = { timeout: 120_000, interval: 250 };
const promptOf = ({ messages }) => messages[0].text;
const resultsIn = ({ messages }) => messages.filter(({ role }) => role === 'tool').map(({ text }) => text);
const everyResult = (request) => resultsIn(request).join('\n');

describe.skipIf(lacksPostgres || lacks('git') || lacks('script'))('a fleet', () => {
  let postgres = {};
  beforeAll(async () => {
    postgres = await startPostgres();
  });
  afterAll(() => postgres.remove());

  test('ends every run exactly once, though a worker dies and the hub and the database restart', async () => {
    const [afterKill, afterRestarts] = [signal(), signal()];
    const append = (request) =>
      call('append_to_file', { path: `out/${promptOf(request)}`, content: `${request.turn}`, create: true });
    const script = turns(
      append,
      (request) => afterKill.then(() => append(request)),
      (request) => call('save_memory', { text: `The run ${promptOf(request)} got this far` }),
      (request) => afterRestarts.then(() => append(request)),
      (request) => `Done with ${promptOf(request)}.`,
    );
    const fleet = await startFleet(postgres, script, { allow: ['write'] });
    const { scratch, requests } = fleet;
    const names = ['a', 'b', 'c', 'd', 'e', 'f'];
    const ids = [];
    for (const name of names) ids.push(await fleet.spawn(name));
    const [doomed] = await Promise.all([fleet.startWorker(), fleet.startWorker(), fleet.startWorker()]);

    await expect.poll(() => requests.filter(({ turn }) => turn === 1).length, patiently).toBe(3);
    const standing = await fleet.call('check_workers');
    expect([
      standing.match(/running\. Turn 1: on \S+, append_to_file/g).length,
      standing.match(/queued/g).length,
    ]).toEqual([3, 3]);
    doomed.kill('SIGKILL');
    await doomed.closed;
    afterKill.fire();

    await expect.poll(() => requests.filter(({ turn }) => turn === 3).length, patiently).toBe(2);
    fleet.hub.child.kill('SIGKILL');
    await fleet.hub.child.closed;
    postgres.crash();
    afterRestarts.fire();
    await fleet.startHub();
    postgres.start();

    const answers = await fleet.call('collect_results', { ids, timeoutMs: 150_000 });
    for (const name of names) {
      expect(answers).toContain(`done.\nDone with ${name}.\n\n[Applied the changes to 1 file: out/${name}.]`);
      expect(scratch.read(`out/${name}`)).toBe('013');
    }
    expect(requests.filter(({ turn }) => turn === 0)).toHaveLength(names.length);
    const history = await scratch.json(['history', '--limit', '1000']);
    const succeeded = (tool) => history.filter((event) => event.tool === tool && event.outcome === 'ok');
    expect(
      ['agent', 'save_memory', 'apply_worker_changes', 'append_to_file'].map((tool) => succeeded(tool).length),
    ).toEqual([6, 6, 6, 18]);
    expect(succeeded('append_to_file')[0].caller).toMatch(/^Worker@/);
    expect((await scratch.cli(['history', 'verify'])).status).toBe(0);

    // All runs wrote to one file of memories, so only the last that did can be undone by itself.
    const undone = await scratch.cli(['undo', '--run', succeeded('save_memory')[0].run]);
    expect(undone).toMatchObject({ status: 0, stderr: '' });
    expect(names.filter((name) => scratch.exists(`out/${name}`))).toHaveLength(5);
  });

  test("works on a copy of the workspace, under the hub's policy and consent, without the database's credential", async () => {
    const script = turns(
      [
        call('read_files', { paths: ['kept', 'edited', 'untracked', 'private/pay', 'ignored'] }),
        call('run_shell', { command: 'env; git status --short; echo "#!/bin/sh" > made; chmod +x made; rm kept' }),
        call('write_artifact', { path: 'note.md', content: 'At the hub' }),
      ],
      everyResult,
    );
    const files = {
      kept: 'as committed',
      edited: 'old',
      'private/pay': 'secret',
      ignored: 'x',
      '.gitignore': 'ignored',
    };
    const fleet = await startFleet(postgres, script, {
      files,
      policy: { rules: [{ verdict: 'deny', path: 'private' }] },
    });
    const { scratch } = fleet;
    scratch.write('edited', 'uncommitted');
    scratch.write('untracked', 'new');
    await fleet.startWorker();
    const id = await fleet.spawn('Go');

    for (const [tool, preview] of [
      ['run_shell', 'chmod +x made'],
      ['apply_worker_changes', '+#!/bin/sh'],
    ]) {
      await expect
        .poll(() => scratch.json(['approvals']), patiently)
        .toMatchObject([{ tool, preview: expect.stringContaining(preview) }]);
      expect(scratch.exists('made')).toBe(false);
      await scratch.approve((await scratch.json(['approvals']))[0].id);
    }
    const answer = await fleet.call('collect_results', { ids: [id] });
    expect(answer).toMatch(
      /as committed.*uncommitted.*new.*Denied by policy.*the hub's rule 1.*No file ignored.*GEZEL_HOME.* M edited/s,
    );
    expect(JSON.stringify(fleet.requests)).not.toMatch(/FLEET_DATABASE|scratch-database-password/);
    expect([scratch.exists('kept'), await scratch.run('./made', []).then(({ status }) => status)]).toEqual([false, 0]);
    expect(await fleet.call('read_artifact', { path: 'note.md' })).toContain('At the hub');
  });

  test('merges edits that are apart, reports a conflict, and stops a run on request, also without a commit', async () => {
    const edited = signal();
    const edit = (find) => call('replace_in_file', { path: 'text', find, replace: 'theirs' });
    const scripts = {
      apart: turns(edit('line 1\n'), () => edited.then(() => 'Edited.')),
      clashing: turns([edit('line 19\n'), call('write_file', { path: 'other', content: 'x' })], () =>
        edited.then(() => 'Edited.'),
      ),
      endless: () => signal(),
      next: () => 'Free again.',
    };
    const text = Array.from({ length: 20 }, (_, line) => `line ${line}\n`).join('');
    const options = { files: { text }, allow: ['write'], commits: false };
    const fleet = await startFleet(postgres, (request) => scripts[promptOf(request)](request), options);
    const { scratch, requests } = fleet;
    await fleet.startWorker(2);
    const ids = [await fleet.spawn('apart'), await fleet.spawn('clashing')];
    await expect.poll(() => requests.length, patiently).toBe(4);
    scratch.write('text', text.replace('line 19', 'mine'));
    edited.fire();

    expect(await fleet.call('collect_results', { ids })).toMatch(
      /done.*Applied.*failed.*Conflict in text.*Nothing was applied/s,
    );
    expect(scratch.read('text')).toBe(text.replace('line 1\n', 'theirs').replace('line 19', 'mine'));
    expect(scratch.exists('other')).toBe(false);
    expect(await fleet.call('read_artifact', { path: `unapplied/${ids[1]}/other` })).toContain('x');

    await Promise.all([fleet.spawn('endless'), fleet.spawn('endless')]);
    await expect.poll(() => requests.length, patiently).toBe(6);
    expect(await fleet.call('kill_workers')).toContain('Stopped');
    expect(await fleet.call('collect_results', { ids: [await fleet.spawn('next')] })).toContain('Free again.');
  });

  test('keeps a run going until its delegate has answered', async () => {
    const delegate = call('message_gezel', { gezel: 'developer', message: 'Count the kites' });
    const answered = signal();
    const script = (request) =>
      promptOf(request) === 'Go'
        ? turns(delegate, 'Waiting.', ({ last }) => last)(request)
        : answered.then(() => 'Seven kites.');
    const fleet = await startFleet(postgres, script);
    await fleet.call('ensure_gezel', { jobTitle: 'developer' });
    await fleet.startWorker();
    const id = await fleet.spawn('Go');
    await expect.poll(() => fleet.call('check_workers'), patiently).toMatch(/waiting\. Turn 2/);
    answered.fire();
    expect(await fleet.call('collect_results', { ids: [id] })).toMatch(/done\..*Seven kites/s);
  });

  test('does not repeat a command whose worker died in the middle of it', async () => {
    let marks = '';
    const script = turns(
      call('write_file', { path: 'before', content: 'still here' }),
      () => call('run_shell', { command: `echo ran >> ${marks}; echo lost > before; sleep 60` }),
      call('read_file', { path: 'before' }),
      everyResult,
    );
    const fleet = await startFleet(postgres, script, { allow: ['write', 'exec'] });
    const { scratch } = fleet;
    marks = scratch.path('..', 'marks');
    const first = await fleet.startWorker();
    const id = await fleet.spawn('Go');
    await expect.poll(() => scratch.exists('../marks'), patiently).toBe(true);
    first.kill('SIGKILL');
    await fleet.startWorker();

    expect(await fleet.call('collect_results', { ids: [id] })).toMatch(/it was not repeated.*1→still here/s);
    expect(scratch.read('../marks')).toBe('ran\n');
    expect(await scratch.json(['history'])).toContainEqual(
      expect.objectContaining({ tool: 'run_shell', outcome: 'unknown' }),
    );
  });
});
