import { defineWorker } from '../../sdk/authoring.js';
import { globsOf } from '../common/grammars/languages.js';
import type { Facet } from '../common/index/facet.js';
import { Collection } from '../common/search/collection.js';
import { markdownGlobs } from './symbols/source-kinds.js';

export const maxSourceBytes = 2 * 1024 * 1024;

/** Long enough to span an agent's pauses, after which the first query looks at every file's stamp again. */
const idleMs = 10 * 60_000;

export const codeWorker = defineWorker<typeof import('./code.worker.js')>({ name: 'code', idleMs });

/** Definitions, and what each file uses. Manifests are listed too, for entry points and module resolution. */
export const symbolFacet: Facet = {
  name: 'code',
  include: [...globsOf(), ...markdownGlobs, 'package.json', 'tsconfig*.json', 'jsconfig.json'],
  schema: `
    CREATE TABLE sources (
      file INTEGER PRIMARY KEY, lines INTEGER NOT NULL, isBundle INTEGER NOT NULL, isEntry INTEGER NOT NULL,
      uses TEXT NOT NULL
    );
    CREATE TABLE symbols (
      file INTEGER NOT NULL, position INTEGER NOT NULL, name TEXT NOT NULL, kind TEXT NOT NULL, container TEXT NOT NULL,
      signature TEXT NOT NULL, lineStart INTEGER NOT NULL, lineEnd INTEGER NOT NULL, nameLine INTEGER NOT NULL,
      nameColumn INTEGER NOT NULL, depth INTEGER NOT NULL, standing TEXT NOT NULL, PRIMARY KEY (file, position)
    ) WITHOUT ROWID;
    CREATE INDEX symbols_by_name ON symbols (name COLLATE NOCASE);`,
  maxBytes: maxSourceBytes,
  isParallel: true,
  worker: codeWorker,
};

export const codePassages = new Collection('code');

/** The text of each definition. It is a facet of its own so that navigation need not wait for it. */
export const searchFacet: Facet = {
  name: 'code-search',
  include: [...globsOf(), ...markdownGlobs],
  schema: codePassages.schema,
  maxBytes: maxSourceBytes,
  isParallel: true,
  worker: defineWorker<typeof import('./code-search.worker.js')>({ name: 'code-search', idleMs }),
};
