import { type Exec, type Helper, type Need, ToolError } from '../../sdk/authoring.js';

export interface ClipboardProgram {
  readonly copy: Helper;
  readonly paste: Helper;
  /** The variable that names the desktop session, where one is needed. */
  readonly session?: string;
  /** What `paste` complains of when the clipboard holds no text. */
  readonly saysEmpty?: RegExp;
}

export const needsClipboard: Need = {
  kind: 'program',
  anyOf: ['pbcopy', 'wl-copy', 'xclip', 'xsel', 'powershell.exe'],
  fix: 'On Linux, install wl-clipboard for Wayland or xclip for X11.',
};

const inherit = /^(DISPLAY|XAUTHORITY|WAYLAND_DISPLAY|XDG_RUNTIME_DIR|WSL_INTEROP)$/;
/** pbcopy and pbpaste take the encoding from the locale, and a desktop client sets none. */
const utf8 = { LC_ALL: 'en_US.UTF-8' };

/** The console's own encoding is a legacy one, so the text passes as bytes. */
const powershellCopy = `$text = [IO.StreamReader]::new([Console]::OpenStandardInput(), [Text.Encoding]::UTF8).ReadToEnd(); Set-Clipboard -Value $text`;
const powershellPaste = `$bytes = [Text.Encoding]::UTF8.GetBytes([string](Get-Clipboard -Raw)); [Console]::OpenStandardOutput().Write($bytes, 0, $bytes.Length)`;

function powershell(script: string): Helper {
  return { program: 'powershell.exe', args: ['-NoProfile', '-NonInteractive', '-Command', script], inherit };
}

/** The first that is installed and has its session is taken. The last one also serves under WSL. */
const programs: readonly ClipboardProgram[] = [
  { copy: { program: 'pbcopy', args: [], env: utf8 }, paste: { program: 'pbpaste', args: [], env: utf8 } },
  {
    copy: { program: 'wl-copy', args: ['--type', 'text/plain;charset=utf-8'], inherit },
    paste: { program: 'wl-paste', args: ['--no-newline', '--type', 'text'], inherit },
    session: 'WAYLAND_DISPLAY',
    saysEmpty: /Nothing is copied|No selection|No suitable type|not available as/i,
  },
  {
    copy: { program: 'xclip', args: ['-selection', 'clipboard', '-in'], inherit },
    paste: { program: 'xclip', args: ['-selection', 'clipboard', '-out'], inherit },
    session: 'DISPLAY',
    saysEmpty: /target \S+ not available|no owner/i,
  },
  {
    copy: { program: 'xsel', args: ['--clipboard', '--input'], inherit },
    paste: { program: 'xsel', args: ['--clipboard', '--output'], inherit },
    session: 'DISPLAY',
  },
  { copy: powershell(powershellCopy), paste: powershell(powershellPaste) },
];

export async function findClipboard(exec: Exec): Promise<ClipboardProgram> {
  const unset = new Set<string>();
  for (const candidate of programs) {
    if (!(await exec.findHelper(candidate.copy.program))) continue;
    if (!candidate.session || process.env[candidate.session]) return candidate;
    unset.add(candidate.session);
  }
  if (unset.size === 0) throw new ToolError(`There is no clipboard program. ${needsClipboard.fix}`);
  throw new ToolError(
    `There is no desktop session: ${[...unset].join(' or ')} is not set. Many clients leave it out; add it to this server's env in the client's configuration, with XAUTHORITY or XDG_RUNTIME_DIR.`,
  );
}
