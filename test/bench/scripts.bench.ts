import assert from 'node:assert';
import { execFile } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { promisify } from 'node:util';
import { countTokens } from 'gpt-tokenizer';
import { entry, interleaved, scratchEnv, startServer, timed } from './harness.js';

const fileCount = 200;

const script = (body, requires = []) => `import { gezel } from 'gezel-mcp/sdk';
  export const meta = { name: 'bench', description: 'A script to measure.', requires: ${JSON.stringify(requires)} };
  ${body}`;

export default async function measure(scratch) {
  const workspace = join(scratch, 'workspace');
  const options = { cwd: workspace, env: scratchEnv(scratch) };
  const paths = Array.from({ length: fileCount }, (_, index) => `file${index}.ts`);
  mkdirSync(workspace);
  for (const [index, path] of paths.entries()) {
    const lines = Array.from({ length: 100 }, (_, line) => `export const value${line} = compute(${index});\n`);
    writeFileSync(join(workspace, path), lines.join('') + (index % 40 === 0 ? '// TODO\n' : ''));
  }
  writeFileSync(join(scratch, 'hello.mjs'), "console.log('hello');");

  const server = await startServer([entry, 'serve'], options);
  const run = (source) => server.call('run_installed_script', { name: 'bench', source });
  const hellos = [
    () => run(script("const greeting: string = 'hello'; gezel.output(greeting);")),
    () => promisify(execFile)(process.execPath, [join(scratch, 'hello.mjs')], options),
  ];
  const { runId, output } = JSON.parse(await hellos[0]());
  assert.equal(output, 'hello');
  const { engine } = JSON.parse(await server.call('get_script_run', { runId }));
  const hello = await interleaved(
    41,
    hellos.map((greet) => () => timed(greet)),
  );

  // Both answer one question: which of the files hold a TODO?
  const search = `const paths = ${JSON.stringify(paths)};
    const texts = await Promise.all(paths.map((path) => gezel.fs.read(path)));
    gezel.output(paths.filter((_, index) => texts[index].includes('TODO')));`;
  const inOneScript = () => run(script(search, ['workspace.read']));
  async function inSeparateCalls() {
    const replies = [];
    for (const path of paths) replies.push(await server.call('read_file', { path }));
    return replies;
  }
  const [reply, replies] = [await inOneScript(), await inSeparateCalls()];
  assert.deepEqual(
    JSON.parse(reply).output,
    paths.filter((_, index) => replies[index].includes('TODO')),
  );
  const time = await interleaved(
    21,
    [inOneScript, inSeparateCalls].map((work) => () => timed(work)),
  );
  await server.stop();

  const against = `${fileCount} read_file calls`;
  const tokens = [countTokens(reply), countTokens(replies.join('\n'))];
  return [
    {
      name: `hello script, in ${engine}`,
      unit: 'ms',
      ours: hello[0],
      against: 'bare node',
      theirs: hello[1],
      atMost: 2,
    },
    { name: `a script reads ${fileCount} files`, unit: 'ms', ours: time[0], against, theirs: time[1] },
    { name: 'what that returns', unit: 'tokens', ours: tokens[0], against, theirs: tokens[1] },
  ];
}
