import { runInNewContext } from 'node:vm';
import { codeOf, ToolError } from '../../../../sdk/authoring.js';
import type { WorkspaceLike } from '../../../../sdk/script/checks/index.js';
import { capturesOf, compile } from '../../../../sdk/script/checks/patterns.js';

const timeoutMs = 2000;

/** A craftbook's patterns run in the server, where one that backtracks without end would stop every call. */
export function inTime<Result>(work: () => Result): Result {
  try {
    return runInNewContext('work()', { work }, { timeout: timeoutMs });
  } catch (error) {
    if (codeOf(error) !== 'ERR_SCRIPT_EXECUTION_TIMEOUT') throw error;
    throw new ToolError(`A pattern of the craftbook took more than ${timeoutMs / 1000} s. Simplify it.`);
  }
}

/** For a check that reads its own files: the patterns are tried on each text, under the deadline, before it gets it. */
export function triedWith(folder: WorkspaceLike, patterns: readonly string[], flags?: string): WorkspaceLike {
  const compiled = patterns.map((pattern) => compile(pattern, flags));
  return {
    ...folder,
    async read(file) {
      const text = await folder.read(file);
      if (text !== null) inTime(() => compiled.map((pattern) => capturesOf(text, pattern)));
      return text;
    },
  };
}
