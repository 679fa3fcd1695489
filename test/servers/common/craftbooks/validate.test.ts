import { expect, test } from 'vitest';
import { gateOf } from '../../../../servers/common/craftbooks/steps.js';
import { toCraftbook } from '../../../../servers/common/craftbooks/validate.js';
import { warningsAbout } from '../../../../servers/common/craftbooks/warnings.js';

const checks = [{ kind: 'minBytes', file: 'a', bytes: 1 }];
const bookWith = (step, more = {}) => ({
  name: 'Book',
  steps: [
    { name: 'Build', ...step },
    { name: 'Finish', terminal: true },
  ],
  ...more,
});
const stepFor = (deliverable, more = {}) => toCraftbook(bookWith({ deliverable, ...more })).steps[0];

test.each([
  [bookWith({ next: 'finsh' }), 'steps[0] (build).next: there is no step "finsh". Did you mean finish?'],
  [bookWith({}, { entryStepId: 'Build' }), 'entryStepId: there is no step "Build". Did you mean build?'],
  [bookWith({ gate: { checks, onFail: 'x' } }), '.gate.onFail: there is no step "x". The steps are: build, finish.'],
  [
    {
      name: 'A',
      steps: [
        { id: 'a', name: 'A' },
        { id: 'a', name: 'B' },
      ],
    },
    'steps[1] (a).id: repeats the id of steps[0]. Use another, such as a-2.',
  ],
  [bookWith({ terminal: true, next: 'finish' }), '.next: a terminal step ends the task'],
  [bookWith({ terminal: true, advanceWhen: { file: 'a' } }), '.advanceWhen: a terminal step ends the task'],
  [bookWith({ terminal: true, gate: { checks } }), '.gate.at: a terminal step cannot have an activation gate'],
  [bookWith({ gate: { at: 'completion' } }), '.gate: needs at least one check or script.'],
  [
    bookWith({ gate: { at: 'completon', checks } }),
    'steps[0].gate.at: "completon" is not allowed. Did you mean completion?',
  ],
  [
    bookWith({ gate: { checks: [{ kind: 'minByte' }] } }),
    'checks[0].kind: "minByte" is not allowed. Did you mean minBytes?',
  ],
  [
    bookWith({ gate: { checks: [{ kind: 'minBytes', file: 'a', byte: 1 }] } }),
    'checks[0].bytes: is missing. Is "byte" a slip for it?',
  ],
  [
    bookWith({ onExit: [{ name: 'a', scope: 'standart' }] }),
    'steps[0].onExit[0].scope: "standart" is not allowed. Did you mean standard?',
  ],
  [bookWith({ terminal: 'yes' }), 'steps[0].terminal: must be true or false, not "yes".'],
  [
    bookWith({ deliverable: { path: 'a', kind: 'markdown-reprot' } }),
    /deliverable.kind: .* Did you mean markdown-report\?/,
  ],
  [
    bookWith({ onEnter: { name: 'chek', scope: 'craftbook' } }, { scripts: { check: '' } }),
    'no script "chek". Did you mean check?',
  ],
  [bookWith({ consumes: [{ file: 'a', artifact: true }] }), 'must say to read that with read_artifact'],
  [bookWith({}, { hooks: [{ phase: 'PreToolUse' }] }), 'hooks[0]: needs either a decision'],
  [bookWith({}, { scripts: { big: 'x'.repeat(65_537) } }), 'scripts.big: has 65537 bytes. The most is 64 KiB.'],
  [bookWith({}, { id: '../up' }), 'id: "../up" must be up to 100 letters'],
  [bookWith({}, { spawn: { overFile: 'a', steps: [{ name: 'One', next: 'finish' }] } }), 'spawn.steps[0] (one).next'],
  [{ name: 'A', steps: [] }, 'steps: must not be empty.'],
  [{ name: null, steps: [{ name: 'A' }] }, /name: is missing.$/],
  [[], 'The top level: must be an object'],
])('names the place, the problem and the nearest legal value, case %#', (document, message) => {
  expect(() => toCraftbook(document)).toThrow(message);
});

test('keeps unknown fields, takes the older gate, and lets a spawned terminal step advance by itself', () => {
  const spawn = { overFile: 'a', steps: [{ id: 'one', name: 'One', terminal: true, advanceWhen: { file: 'a' } }] };
  const gate = { checks: [{ ...checks[0], why: 1 }], onFail: 'build', onPass: 'finish' };
  const book = toCraftbook(bookWith({ gate, colour: 'red' }, { spawn, logo: { size: 2 } }));
  expect(book).toMatchObject({ spawn, logo: { size: 2 }, steps: [{ gate, colour: 'red' }, {}] });
  expect(gateOf(book.steps[0])).toMatchObject({
    at: 'activation',
    onReject: 'build',
    onApprove: 'finish',
    maxAttempts: 4,
  });
  expect(toCraftbook(book)).toEqual(book);
  expect(warningsAbout(book)).toEqual([]);
});

test('warns of what is legal but has no effect', () => {
  const gate = { checks: [{ kind: 'contains', file: 'a', pattern: '(', artefact: true }] };
  expect(warningsAbout(toCraftbook({ name: 'A', steps: [{ name: 'B', promt: 'x', gate }] }))).toEqual([
    'No step is terminal, and only a terminal step ends a task.',
    'steps[0] (b).promt has no effect. Did you mean prompt?',
    expect.stringContaining('is judged on entering the step'),
    'steps[0] (b).gate.checks[0].artefact has no effect. Did you mean artifact?',
    expect.stringContaining('checks[0].pattern cannot be used'),
  ]);
});

test.each([
  [{ path: 'index.html' }, 800, 'htmlLint checkHtmlComplete'],
  [{ path: 'index.html', artifact: true }, 800, 'sniff'],
  [{ path: 'a.html', kind: 'html-marketing-site' }, 1200, 'htmlLint cssMinBytes checkHtmlComplete'],
  [{ path: 'a.html', kind: 'game' }, 1500, 'htmlLint checkHtmlGame checkJsParses'],
  [{ path: 'a.md', kind: 'report', minBytes: 9 }, 9, 'sniff contains'],
  [{ path: 'a.test.ts', execute: true }, 300, 'sniff esmImports sourceParses contains nodeRuns'],
  [{ path: 'a.py' }, 200, 'sniff sourceParses'],
  [{ path: 'a.csv', columns: ['id'] }, 120, 'sniff csvShape'],
  [{ path: 'a.json', minRows: 2 }, 2, 'sniff recordSchema'],
  [{ path: 'a.mp3' }, 1000, ''],
  [{ path: 'Makefile' }, 80, 'sniff'],
])('expands the deliverable %j', (deliverable, bytes, others) => {
  const { gate, advanceWhen } = stepFor(deliverable);
  const [size, ...rest] = [...gate.checks, ...(gate.scripts ?? [])];
  expect([size.bytes, rest.map(({ kind, name }) => kind ?? name).join(' ')]).toEqual([bytes, others]);
  expect(gate).toMatchObject({ at: 'completion', onReject: 'build', maxAttempts: 3 });
  expect(advanceWhen.file).toBe(deliverable.path);
});

test('an explicit gate beats a deliverable, and a terminal step does not advance by itself', () => {
  const gate = { at: 'completion', checks };
  expect(stepFor({ path: 'a.md' }, { gate, terminal: true })).toEqual({
    id: 'build',
    name: 'Build',
    gate,
    terminal: true,
  });
});
