import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { findImportProblems, layers } from './import-rules.js';
import { root } from './root.js';

const sources = layers.flatMap((layer) =>
  readdirSync(join(root, layer), { recursive: true, encoding: 'utf8' })
    .filter((path) => path.endsWith('.ts'))
    .map((path) => `${layer}/${path.replaceAll('\\', '/')}`),
);
const problems = findImportProblems(new Map(sources.map((path) => [path, readFileSync(join(root, path), 'utf8')])));
console.log(problems.length > 0 ? problems.join('\n') : `Imports of ${sources.length} files point the right way.`);
process.exitCode = problems.length > 0 ? 1 : 0;
