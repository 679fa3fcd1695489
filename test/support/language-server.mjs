// A small language server for `.toy` files, in which every word is a name and the word `bad` is an error.
// It publishes its diagnostics, and misbehaves when asked about `crash`, `hang`, `noise` or `moving`.
import { appendFileSync } from 'node:fs';
import { createMessageConnection, ResponseError } from 'vscode-languageserver-protocol/node';

const rpc = createMessageConnection(process.stdin, process.stdout);
const texts = new Map();
let root;
let hasMoved = false;

const wordsIn = (uri) =>
  texts
    .get(uri)
    .split(/\r?\n/)
    .flatMap((text, line) =>
      [...text.matchAll(/\w+/g)].map(({ 0: word, index }) => ({
        word,
        uri,
        range: { start: { line, character: index }, end: { line, character: index + word.length } },
      })),
    );

const wordAt = ({ textDocument, position }) =>
  wordsIn(textDocument.uri).findLast(
    ({ range: { start } }) => start.line === position.line && start.character <= position.character,
  ).word;

const start = { start: { line: 0, character: 0 }, end: { line: 0, character: 1 } };

/** It always claims a use in `private/` and one outside the workspace. */
const usesOf = (params) => [
  ...[...texts.keys()].flatMap(wordsIn).filter(({ word }) => word === wordAt(params)),
  { uri: `${root}/private/p.toy`, range: start },
  { uri: new URL('other.toy', root).href, range: start },
];

function update({ uri, version }, text) {
  texts.set(uri, text);
  if (text.includes('silent')) return;
  const diagnostics = wordsIn(uri).flatMap(({ word, range }) => (word === 'bad' ? { range, message: 'Bad.' } : []));
  rpc.sendNotification('textDocument/publishDiagnostics', { uri, version, diagnostics: [] });
  setTimeout(() => rpc.sendNotification('textDocument/publishDiagnostics', { uri, version, diagnostics }), 50);
}

rpc.onRequest('initialize', ({ rootUri }) => {
  root = rootUri;
  appendFileSync(new URL(`${root}/pids`), `${process.pid}\n`);
  const offered = ['definition', 'references', 'hover', 'rename'];
  return { capabilities: Object.fromEntries(offered.map((name) => [`${name}Provider`, true])) };
});
rpc.onNotification('exit', () => process.exit());
rpc.onNotification('textDocument/didOpen', ({ textDocument }) => update(textDocument, textDocument.text));
rpc.onNotification('textDocument/didChange', (params) => update(params.textDocument, params.contentChanges[0].text));
rpc.onNotification('textDocument/didClose', ({ textDocument }) => texts.delete(textDocument.uri));
rpc.onRequest('textDocument/references', usesOf);
rpc.onRequest('textDocument/definition', (params) => usesOf(params).at(wordAt(params) === 'secret' ? -2 : 0));
rpc.onRequest('textDocument/rename', (params) => {
  const changes = {};
  for (const { uri, range } of usesOf(params))
    changes[uri] = [{ range, newText: params.newName }, ...(changes[uri] ?? [])];
  return { changes };
});
rpc.onRequest('textDocument/hover', async (params) => {
  const word = wordAt(params);
  if (word === 'crash') process.stderr.write('out of toys\n', () => process.exit(3));
  if (word === 'noise') process.stdout.write('Starting up\r\n\r\n');
  if (['crash', 'hang', 'noise'].includes(word)) await new Promise(() => {});
  if (word === 'moving' && !hasMoved) {
    hasMoved = true;
    throw new ResponseError(-32801, 'Content modified');
  }
  const [greeting] = await rpc.sendRequest('workspace/configuration', { items: [{ section: 'toy.greeting' }] });
  return { contents: `${greeting ?? 'a'} ${word}` };
});
rpc.listen();
