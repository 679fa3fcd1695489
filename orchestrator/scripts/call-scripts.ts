import type { Scripts } from '../../sdk/scripts.js';
import type { ScriptingCall } from './scripting-call.js';

/** `ctx.scripts`. The parser and the sandbox load at first use. */
export function scriptsFor(scripting: ScriptingCall): Scripts {
  const library = async () =>
    new (await import('./source/library.js')).ScriptLibrary(scripting.services.installation, scripting.context);
  return {
    run: async (ref, options) =>
      (await import('./run-script.js')).runScript(scripting, await (await library()).find(ref), options),
    async describe(ref) {
      const script = await (await (await library()).find(ref)).load();
      script.codeFor('node');
      return script.meta;
    },
    list: async () => (await library()).list(),
    runOf: async (id) => (await import('./run-records.js')).readRun(scripting, id),
    effectsOfWriting: async () => (await import('./programs/run-program.js')).effectsOfWriting(scripting),
    runProgram: async (program, options) =>
      (await import('./programs/run-program.js')).runProgram(scripting, program, options),
  };
}
