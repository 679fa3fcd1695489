import { homedir, userInfo } from 'node:os';
import { minimalVariables } from './environment.js';
import { runToEnd } from './run-to-end.js';

const timeoutMs = 5000;
const marker = '--gezel-path--';

/** The PATH that the user has in a terminal, or nothing if their shell does not tell in time. */
export async function askLoginPath(): Promise<string | undefined> {
  try {
    const { stdout } = await runToEnd(
      {
        program: process.env.SHELL || userInfo().shell || '/bin/sh',
        // Interactive too, since version managers such as nvm set themselves up in .bashrc and .zshrc.
        args: ['-i', '-l', '-c', `echo ${marker}; /usr/bin/printenv PATH; echo ${marker}`],
        cwd: homedir(),
        env: { PATH: '/usr/bin:/bin', ...minimalVariables(), TERM: 'dumb' },
      },
      { timeoutMs, leavesDaemon: true },
    );
    return stdout.split(marker)[1]?.trim().split('\n')[0];
  } catch {
    return undefined;
  }
}
