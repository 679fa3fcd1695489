import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseEntry } from '../../../registry/servers/entry.js';
import { entriesOf } from '../../../registry/servers/envelope.js';
import { startsGezel } from '../../../registry/servers/self.js';
import { fillTemplate, parseTemplate } from '../../../registry/servers/template.js';
import { ToolError } from '../../../sdk/errors.js';
import { holds } from '../../support/property.js';

const url = 'https://example.test/mcp';
/** `#{` stands for a variable's opening, which the linter would take for a slip. */
const variables = (text) => text.replaceAll('#{', '${');
const fill = (text, values) =>
  fillTemplate(
    parseTemplate(variables(text)),
    ({ name }) => values[name],
    ({ name }) => `<no ${name}>`,
  );

test('each client’s spelling of a type and an address means the same', () => {
  const spellings = {
    http: [
      { url },
      { serverUrl: url },
      { httpUrl: url },
      { transport: { type: 'http', url } },
      { type: 'remote', url },
      ...['http', 'streamable-http', 'streamableHttp', 'streamable_http', 'HTTP'].map((type) => ({ type, url })),
    ],
    sse: [{ type: 'sse', url }, { transport: 'sse', url }, { url: 'https://example.test/sse' }],
    stdio: [{ command: 'x' }, { type: 'local', command: 'x' }, { transportType: 'stdio', command: ['x', 'y'] }],
  };
  for (const [type, entries] of Object.entries(spellings))
    expect(entries.map((entry) => parseEntry(entry).target.type)).toEqual(entries.map(() => type));
  expect(() => parseEntry({ type: 'ws', url })).toThrow('Use stdio, http or sse');
  expect(() => parseEntry({ comand: 'x' })).toThrow('Is "comand" a slip');
  expect(() => parseEntry({ command: 'x', args: '-y' })).toThrow('"args" must be a list');
});

test('timeouts, tool filters and command lines are read as their clients mean them', () => {
  const options = (fields) => parseEntry({ command: 'x', ...fields }).options;
  expect(
    [{ timeout: 60 }, { timeout: 30_000 }, { tool_timeout_sec: 1.5 }].map((fields) => options(fields).timeoutMs),
  ).toEqual([60_000, 30_000, 1500]);
  expect(options({ tools: ['*'], disabled_tools: ['drop'] })).toMatchObject({ include: undefined, exclude: ['drop'] });
  expect(parseEntry({ command: 'npx -y "a b"' }).target).toMatchObject({ command: 'npx', args: ['-y', 'a b'] });
  expect(parseEntry({ command: 'C:\\Program Files\\x.exe', env: { PORT: 80, GONE: null } }).target).toMatchObject({
    command: 'C:\\Program Files\\x.exe',
    args: [],
    env: { PORT: '80' },
  });
});

test('servers in the wrong place are an error, not an empty list', () => {
  expect([...entriesOf({ a: { url }, '//': 'a note' }).keys()]).toEqual(['a']);
  expect([...entriesOf({ mcp: { servers: { a: { url } } }, 'editor.tabSize': 2 }).keys()]).toEqual(['a']);
  expect(entriesOf({ inputs: [] }).size).toBe(0);
  expect(() => entriesOf({ mcpservers: { a: { url } } })).toThrow('not read from "mcpservers"');
  expect(() => entriesOf({ mcpServers: [{ url }] })).toThrow('must be an object');
  expect(() => entriesOf({ command: 'x' })).toThrow('no name');
});

test('variables take defaults, and shell syntax stays text', () => {
  const values = { A: 'a', EMPTY: '' };
  expect(fill('#{A}/#{env:A}/#{B:-http://x:1}/#{EMPTY:-e}/#{B:-}/#{B:-#{A}}/#{EMPTY}/#{B}', values)).toBe(
    'a/a/http://x:1/e//a//<no B>',
  );
  const shell = 'cd "#{A%/}" && echo #{#A} #{A:0:2} #{A/a/b} #{1} $A $$ #{';
  expect(fill(shell, values)).toBe(variables(shell));
});

test('Gezel is known by its command, through node, npx or a shell', () => {
  const starts = (line) => startsGezel({ command: line[0], args: line.slice(1) });
  const own = [
    ['gezel', 'serve'],
    ['node', '/opt/my apps/dist/gezel.cjs', '--role', 'x', 'attach'],
    ['npx', '-y', 'gezel-mcp@1', 'serve'],
    ['sh', '-c', 'cd x && gezel serve'],
    ['C:\\npm\\gezel.cmd', 'serve'],
  ];
  expect(own.filter((line) => !starts(line))).toEqual([]);
  expect(
    [
      ['files-server', '/src/gezel'],
      ['not-gezel', 'serve'],
    ].filter(starts),
  ).toEqual([]);
});

const templateText = fc
  .array(fc.constantFrom('${', '}', '{', '$', ':-', ':', 'env:', 'input:', 'A', '%', '/', '\n'), { maxLength: 14 })
  .map((parts) => parts.join(''));

test('parsing a template loses no character, and a value is never read as a template', () => {
  holds(
    fc.property(templateText, (text) => {
      expect(
        parseTemplate(text)
          .map((part) => part.text ?? part)
          .join(''),
      ).toBe(text);
      expect(fill('<#{A}>', { A: text })).toBe(`<${text}>`);
    }),
    1000,
  );
});

test('any entry is refused with a sentence, or reads the same once it is written in our spelling', () => {
  const word = fc.oneof(templateText, fc.constantFrom('npx', 'a b', url, 'sse', '$TOKEN'));
  const value = fc.oneof(
    word,
    fc.array(word, { maxLength: 2 }),
    fc.dictionary(fc.constantFrom('A', 'type'), word),
    fc.jsonValue({ maxDepth: 1 }),
  );
  const field = fc.constantFrom(
    'command',
    'args',
    'env',
    'url',
    'httpUrl',
    'headers',
    'type',
    'transport',
    'timeout',
    'oauth',
    'cwd',
    'tools',
    'disabled',
  );
  const start = fc.constantFrom({}, { command: 'npx' }, { url });
  holds(
    fc.property(start, fc.dictionary(field, value, { maxKeys: 3 }), (base, fields) => {
      let entry: unknown;
      try {
        entry = parseEntry({ ...base, ...fields });
      } catch (error) {
        return void expect(error).toBeInstanceOf(ToolError);
      }
      const { target, options, disabled } = entry;
      expect(parseEntry(JSON.parse(JSON.stringify({ ...target, ...options, disabled })))).toEqual(entry);
    }),
    1500,
  );
});
