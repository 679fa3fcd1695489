import { expect, test } from 'vitest';
import { findImportProblems } from '../../dev/import-rules.js';

test.each([
  ['servers/files/a.ts', "import '../memory/b.js';", 'may import only'],
  ['servers/files/a.ts', "await import('../../policy/judge.js');", 'may import only'],
  ['servers/common/a.ts', "export * from '../files/b.js';", 'may import only'],
  ['servers/files/a.ts', "import { readFileSync } from 'node:fs';", 'no I/O'],
  ['policy/a.ts', "import type { Store } from '../orchestrator/store/store.js';", 'may import only'],
  ['sdk/a.ts', "import 'picomatch';", 'zod alone'],
  ['orchestrator/cli/a.ts', "import '@modelcontextprotocol/server';", 'MCP SDK'],
  ['sdk/a.ts', "import './a.js';", 'cycle'],
])('%s may not %s', (file, text, problem) => {
  expect(findImportProblems(new Map([[file, text]]))).toEqual([expect.stringContaining(problem)]);
});
