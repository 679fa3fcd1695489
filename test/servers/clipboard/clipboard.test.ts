import { expect, test } from 'vitest';
import { connect } from '../../support/gateway.js';
import { onlyPrograms } from '../../support/processes.js';
import { Scratch } from '../../support/scratch.js';

const copies = '/bin/cat > "$HOME/clipboard"';
const pastes = '/bin/cat "$HOME/clipboard"';

test.each([
  ['macOS', { pbcopy: copies, pbpaste: pastes }, {}],
  ['Wayland', { 'wl-copy': copies, 'wl-paste': pastes, xclip: 'exit 1' }, { WAYLAND_DISPLAY: 'stand-in' }],
  ['Windows', { 'powershell.exe': `case "$4" in *Set-Clipboard*) ${copies};; *) ${pastes};; esac` }, {}],
])(
  "text goes through stand-ins for %s's programs, and reading asks even at the free level",
  async (_, programs, env) => {
    const scratch = new Scratch();
    scratch.configure('policy.json', { level: 'free' });
    const answer = () => ({ action: 'accept', content: {} });
    const { ok, questions } = await connect(scratch, [], {
      answer,
      env: { ...onlyPrograms(scratch, programs), ...env },
    });
    const text = '$(é) 😀\r\n';
    expect(await ok('pbcopy', { text })).toBe('Copied 8 characters to the clipboard.');
    expect(questions).toEqual([]);
    expect(await ok('pbpaste')).toBe(text);
    expect(questions[0].message).toContain('the clipboard can hold passwords');
  },
);

test('a missing program and a missing desktop session are each named', async () => {
  const scratch = new Scratch();
  const { fails } = await connect(scratch, [], { env: onlyPrograms(scratch) });
  expect(await fails('pbcopy', { text: 'a' })).toContain('install wl-clipboard for Wayland or xclip');
  onlyPrograms(scratch, { xclip: 'exit 1' });
  expect(await fails('pbpaste')).toContain('DISPLAY is not set');
});
