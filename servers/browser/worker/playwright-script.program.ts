import { mkdirSync } from 'node:fs';
import { json } from 'node:stream/consumers';
import { inspect, stripVTControlCharacters } from 'node:util';
import type { BrowserAccess } from '../../common/browser/jobs.js';
import { expect } from './expect.js';
import { guardedPlaywright } from './guarded-playwright.js';
import { loadModule } from './load-module.js';
import { TestRun } from './test-run.js';

/** It comes on stdin, so that the code which runs is the code that was approved. */
export interface ScriptJob {
  readonly source: string;
  readonly mode: 'test' | 'script';
  readonly name: string;
  readonly access: BrowserAccess;
  readonly artifacts: string;
}

export async function main(): Promise<void> {
  const job: ScriptJob = Object(await json(process.stdin));
  const describeError = (error: unknown): string => ownPartOf(error, job.name);
  const fail = (error: unknown): void => void process.stderr.write(`${describeError(error)}\n`, () => process.exit(1));
  process.on('uncaughtException', fail);
  mkdirSync(job.artifacts, { recursive: true });
  process.env.GEZEL_ARTIFACTS = job.artifacts;

  const playwright = guardedPlaywright(job.access);
  const run = new TestRun(() => playwright.chromium.launch(), describeError);
  const testing = { ...playwright, test: run.test, expect };
  const modules = {
    playwright,
    'playwright-core': playwright,
    'playwright/test': testing,
    '@playwright/test': testing,
  };
  try {
    const exported = await loadModule(job.source, job.name, modules);
    if (job.mode === 'test') process.exitCode = (await run.all()) ? 0 : 1;
    else if (run.hasTests) throw new Error('This file declares tests. Run it with mode: "test".');
    else if (typeof exported === 'function')
      await run.withFixtures(async (fixtures) => print(await exported(fixtures)));
    await run.close();
  } catch (error) {
    fail(error);
  }
}

function print(result: unknown): void {
  if (result !== undefined) console.log(typeof result === 'string' ? result : JSON.stringify(result, undefined, 2));
}

/** The message, and only those lines of the stack that are in the script. */
function ownPartOf(error: unknown, name: string): string {
  if (!(error instanceof Error)) return inspect(error);
  const frames = (error.stack ?? '').split('\n').filter((line) => /^\s+at /.test(line) && line.includes(name));
  return stripVTControlCharacters([`${error.name}: ${error.message.trim()}`, ...frames].join('\n'));
}
