// Reads and parses the files named on stdin, and does nothing else: the floor for an index.
import { readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { Language, Parser } from 'web-tree-sitter';

await Parser.init();
const parsers = new Map();
for (const { path, language } of JSON.parse(readFileSync(0, 'utf8'))) {
  if (!parsers.has(language)) {
    const grammar = createRequire(import.meta.url).resolve(
      `@vscode/tree-sitter-wasm/wasm/tree-sitter-${language}.wasm`,
    );
    parsers.set(language, new Parser().setLanguage(await Language.load(grammar)));
  }
  parsers.get(language).parse(readFileSync(path, 'utf8')).delete();
}
