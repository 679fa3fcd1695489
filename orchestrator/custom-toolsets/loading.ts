import { Console } from 'node:console';
import { existsSync } from 'node:fs';
import { createRequire } from 'node:module';
import { resolve } from 'node:path';
import { describeToolsets } from '../../registry/describe-tools.js';
import { codeOf, messageOf } from '../../sdk/errors.js';
import type { Toolset } from '../../sdk/tool.js';
import * as contract from '../../sdk/toolset-contract.js';
import { expandTilde } from '../config/home.js';
import type { SetupFinding } from '../extras.js';
import type { Services } from '../pipeline/services.js';
import customToolsets from './custom-toolsets.settings.js';
import { assertToolset } from './toolset-shape.js';

/** Adds the toolsets that the settings name to the catalog. One that is broken is left out. */
export function loadCustomToolsets({ configuration, home, catalog }: Services): SetupFinding[] {
  const paths = new Set(configuration.section(customToolsets).map((path) => resolve(home.path, expandTilde(path))));
  // On stdio, a module's console.log would land among the protocol's messages.
  if (paths.size > 0) globalThis.console = new Console(process.stderr);
  return [...paths].map((path) => {
    try {
      const toolset = toolsetIn(path);
      catalog.add(toolset, describeToolsets([{ ...toolset, chores: undefined, source: path }]));
      return { check: 'toolsets', status: 'ok', detail: `${toolset.id}, from ${path}` };
    } catch (error) {
      const fix = 'Fix: correct it, or take it out of "customToolsets" in settings.json';
      return { check: 'toolsets', status: 'problem', detail: `${path} was not loaded: ${causeOf(error)} ${fix}` };
    }
  });
}

function toolsetIn(path: string): Toolset {
  if (!existsSync(path)) throw new Error('there is no such file.');
  // The bundle runs from a code cache, where import() is not available.
  const loaded = createRequire(path)(path);
  const exported: unknown = loaded.default ?? (loaded[Symbol.toStringTag] === 'Module' ? undefined : loaded);
  const toolset: unknown = typeof exported === 'function' ? exported(contract) : exported;
  assertToolset(toolset);
  return toolset;
}

function causeOf(error: unknown): string {
  if (codeOf(error) === 'ERR_REQUIRE_ASYNC_MODULE') return 'it uses await at its top level; move that into a tool.';
  return (messageOf(error).split('\n')[0] ?? '').replace(/[^.]$/, '$&.');
}
