import type { Context } from '../../../sdk/context.js';
import type { Effect } from '../../../sdk/effects.js';
import { ToolError } from '../../../sdk/errors.js';
import type { Need } from '../../../sdk/tool.js';
import browserSettings from './browser.settings.js';
import type { BrowserProgram } from './jobs.js';

/** One subject for every tool that uses the browser, so that one "always" covers them all. */
export const startsBrowser: Effect = { kind: 'exec', subject: 'headless-browser' };

export const needsBrowser: Need = {
  kind: 'program',
  anyOf: [
    'chromium',
    'chromium-browser',
    'google-chrome',
    '/Applications/Google Chrome.app/Contents/MacOS/Google Chrome',
    '/Applications/Chromium.app/Contents/MacOS/Chromium',
    'C:\\Program Files\\Google\\Chrome\\Application\\chrome.exe',
    'C:\\Program Files (x86)\\Microsoft\\Edge\\Application\\msedge.exe',
  ],
  unlessSet: 'browser.executable',
  fix: 'Install Chrome or Chromium, or set browser.executable in settings.json to its path.',
};

export async function findBrowser({ settings, exec }: Pick<Context, 'settings' | 'exec'>): Promise<BrowserProgram> {
  const { executable: chosen, sandbox } = settings.section(browserSettings);
  for (const name of chosen ? [chosen] : needsBrowser.anyOf) {
    const executable = await exec.findHelper(name);
    if (executable) return { executable, sandbox };
  }
  const cause = chosen
    ? `browser.executable is ${chosen}, which is not a program outside the workspace.`
    : 'There is no browser on this machine.';
  throw new ToolError(`${cause} ${needsBrowser.fix}`, 'not-found');
}
