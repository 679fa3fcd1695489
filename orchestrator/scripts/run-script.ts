import { setMaxListeners } from 'node:events';
import { messageOf, ToolError } from '../../sdk/errors.js';
import { defaultScriptMs, longestScriptMs, type ScriptOptions, type ScriptRun } from '../../sdk/scripts.js';
import { type NoWall, type OsWall, probedWall } from '../host/sandbox/os-wall.js';
import type { Call } from '../pipeline/call.js';
import { newId } from '../store/ids.js';
import { Dispatcher } from './calls/dispatcher.js';
import { type GuestEnding, runGuest } from './guest-process.js';
import { packagesOf, sandboxedNode } from './node-launch.js';
import { saveRun } from './run-records.js';
import { withScratchFolder } from './scratch-folder.js';
import type { ScriptingCall } from './scripting-call.js';
import scriptsSettings from './scripts.settings.js';
import type { FoundScript } from './source/library.js';
import type { Script } from './source/script.js';
import { checkedInput, checkOutput } from './values.js';

const maxLevels = 4;
const shortestRecheckMs = 50;

/** The calls that have started a script, which is how a script's depth is known through any tool in between. */
const scriptCalls = new WeakSet<Call>();

export async function runScript(
  scripting: ScriptingCall,
  found: FoundScript,
  options: ScriptOptions,
): Promise<ScriptRun> {
  const { admitted, context } = scripting;
  admitted.permit.use({ kind: 'script', trusted: found.isStandard });
  scriptCalls.add(admitted.call);
  const undoRun = context.tools.newRun();
  const isOutermost = undoRun !== admitted.call.run;
  let run: ScriptRun = {
    id: isOutermost ? undoRun : newId('run', 12),
    undoRun,
    projectId: admitted.workspace.project,
    scriptName: found.name,
    startedAt: new Date().toISOString(),
    status: 'running',
    trigger: options.trigger,
    inputs: options.input ?? {},
    calls: [],
    logs: '',
  };
  try {
    if (levelOf(admitted.call) > maxLevels)
      throw new Error(
        `Scripts nest at most ${maxLevels} deep, and ${found.name} would be the fifth. Is one calling itself?`,
      );
    const script = await found.load();
    run = { ...run, inputs: checkedInput(script.meta, options) };
    saveRun(scripting, run);
    run = { ...run, ...(await execute(scripting, script, run, options)) };
    if (run.error === undefined) checkOutput(script.meta, options.as, run.output);
  } catch (error) {
    run = { ...run, error: messageOf(error) };
  }
  run = { ...run, status: run.error === undefined ? 'ok' : 'error', finishedAt: new Date().toISOString() };
  saveRun(scripting, run);
  return run;
}

async function execute(
  scripting: ScriptingCall,
  script: Script,
  run: ScriptRun,
  { timeoutMs = defaultScriptMs }: ScriptOptions,
): Promise<GuestEnding & Pick<ScriptRun, 'engine' | 'calls' | 'callsLeftOut'>> {
  const { services, admitted, context } = scripting;
  const { engine: preferred, memoryMegabytes } = context.settings.section(scriptsSettings);
  const wall = await probedWall();
  const engine = engineFor(script, wall, preferred);
  const packages = script.foreignImports.length > 0 ? packagesOf(admitted.workspace) : undefined;
  const job = {
    ...script.codeFor(engine),
    input: run.inputs,
    memoryMegabytes,
    isWalled: wall.kind !== 'none',
    packages,
  };

  const { signal, end } = lifetimeOf(admitted.call, Math.min(timeoutMs, longestScriptMs));
  const dispatcher = new Dispatcher(scripting, script, run, signal);
  let ending: GuestEnding;
  try {
    ending = await withScratchFolder((scratch) => {
      const confinement = { cwd: scratch, readable: packages ? [packages] : [], writable: [scratch] };
      const launch = sandboxedNode(services.installation, `${engine}-script`, wall, confinement, memoryMegabytes);
      return runGuest(launch, job, (method, args) => dispatcher.answer(method, args), signal);
    });
  } finally {
    end();
  }
  return { ...ending, engine, ...(await dispatcher.trace()) };
}

function engineFor(script: Script, wall: OsWall | NoWall, preferred: 'auto' | 'quickjs'): 'node' | 'quickjs' {
  if (preferred === 'auto' && (wall.kind !== 'none' || script.isStandard)) return 'node';
  const [foreign] = script.foreignImports;
  if (!foreign) return 'quickjs';
  const cause =
    wall.kind === 'none'
      ? `this machine has no OS sandbox for Node. ${wall.advice}`
      : 'scripts.engine in settings.json is "quickjs". Set it to "auto".';
  throw new Error(`${foreign.place}: Importing ${foreign.specifier} needs Node, and ${cause} Or import only the SDK.`);
}

/** A signal that fires at the script's deadline, with its call's own, and at `end`. */
function lifetimeOf(call: Call, timeoutMs: number): { signal: AbortSignal; end(): void } {
  const controller = new AbortController();
  setMaxListeners(0, controller.signal);
  const follow = (): void => controller.abort(call.signal.reason);
  const due = call.workedMs + timeoutMs;
  const expireIfDue = (): void => {
    const leftMs = due - call.workedMs;
    if (leftMs > 0) timer = setTimeout(expireIfDue, Math.max(leftMs, shortestRecheckMs));
    else
      controller.abort(
        new ToolError(
          `The script timed out after ${timeoutMs / 1000} s. Look for an endless loop, or allow it longer.`,
        ),
      );
  };
  call.signal.throwIfAborted();
  call.signal.addEventListener('abort', follow);
  let timer = setTimeout(expireIfDue, timeoutMs);
  return {
    signal: controller.signal,
    end() {
      clearTimeout(timer);
      call.signal.removeEventListener('abort', follow);
      controller.abort(new ToolError('The script ended before this call did.'));
    },
  };
}

function levelOf(call: Call | undefined): number {
  return call ? Number(scriptCalls.has(call)) + levelOf(call.request.parent) : 0;
}
