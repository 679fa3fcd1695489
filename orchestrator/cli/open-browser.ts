import { spawn } from 'node:child_process';
import { hasTerminal } from './terminal.js';

/** The address has been printed, so a failure here needs no word. */
export function openBrowser({ href }: URL): void {
  const { BROWSER: chosen } = process.env;
  if (!chosen && !hasTerminal()) return;
  const usual =
    process.platform === 'win32'
      ? ['rundll32', 'url.dll,FileProtocolHandler']
      : [process.platform === 'darwin' ? 'open' : 'xdg-open'];
  const [command = '', ...args] = chosen ? [chosen] : usual;
  spawn(command, [...args, href], { stdio: 'ignore', detached: true })
    .on('error', () => {})
    .unref();
}
