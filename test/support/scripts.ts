import { probeWall } from '../../orchestrator/host/sandbox/os-wall.js';
import { connect } from './gateway.js';
import { onlyPrograms } from './processes.js';
import { Scratch } from './scratch.js';

export const hasNoWall = (await probeWall()).kind === 'none';

/** A script's source. Its body starts on line 3. */
export function script(body, meta = {}) {
  const whole = JSON.stringify({ name: 'probe', description: 'A script under test.', ...meta });
  return `import { gezel } from 'gezel-mcp/sdk';\nexport const meta = ${whole};\n${body}\n`;
}

/** For a script's body: `await attempt(work)` gives the result, or the error's code and message. */
export const attempt = `const attempt = (work) => work().catch(({ code, message }) => ({ code, message }));`;

/** A gateway with `run(body, meta, args)`. `quickjs` gets one as on a machine that has no OS wall. */
export async function scriptGateway({
  engine = 'node',
  files,
  settings = {},
  policy,
  args = ['--allow', 'write'],
  ...options
} = {}) {
  const scratch = new Scratch(files);
  const canHideWall = process.platform === 'linux';
  const scripts = { ...settings.scripts, ...(engine === 'quickjs' && !canHideWall && { engine }) };
  scratch.configure('settings.json', { ...settings, scripts });
  if (policy) scratch.configure('policy.json', policy);
  const env = { ...options.env, ...(engine === 'quickjs' && onlyPrograms(scratch)) };
  const gateway = await connect(scratch, args, { ...options, env });
  const runNamed = async (name, more) =>
    JSON.parse((await gateway.call('run_installed_script', { name, ...more })).text);
  return Object.assign(gateway, {
    scratch,
    runNamed,
    run: (body, meta, more) => runNamed('probe', { source: script(body, meta), ...more }),
    trace: async (runId) => JSON.parse(await gateway.ok('get_script_run', { runId })),
  });
}
