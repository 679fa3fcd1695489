import { Scratch } from './scratch.js';
import { startScriptedModel } from './scripted-model.js';

/** A script that gives these replies, one for each turn of a conversation. */
export const turns =
  (...replies) =>
  (request) => {
    const reply = replies[request.turn] ?? 'Out of script.';
    return typeof reply === 'function' ? reply(request) : reply;
  };

/** A script that picks another by who is speaking, such as `Developer` or `Worker`. */
export const byName = (scripts) => (request) => scripts[request.system.match(/^You are (.+?),/)?.[1]](request);

/** A workspace, and a home whose default model follows `script`. */
export async function scratchWithModel(script, { files, type, settings, policy } = {}) {
  const scratch = new Scratch(files);
  const model = await startScriptedModel(script, type);
  scratch.defer(model.stop);
  scratch.configure('settings.json', { ...model.settings, ...settings });
  if (policy) scratch.configure('policy.json', policy);
  return { scratch, requests: model.requests };
}

/** A promise with its `resolve`, for a script that has to wait for the test. */
export function signal() {
  let fire = () => {};
  const fired = new Promise((resolve) => {
    fire = resolve;
  });
  return Object.assign(fired, { fire });
}
