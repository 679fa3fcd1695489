import { mkdtempSync, readdirSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { type Browser, type BrowserContextOptions, chromium } from 'playwright-core';
import { messageOf, ToolError } from '../../../../sdk/errors.js';
import type { ProxyLogin } from '../../../../sdk/page-proxy.js';
import { shorten } from '../../../../sdk/wording.js';
import { lazy } from '../../lazy.js';
import { isRunning } from '../../processes.js';
import type { BrowserProgram } from '../jobs.js';

/** By itself the browser reaches nothing. Its only way out is the proxy that each of its contexts is given. */
const offlineFlags = [
  '--proxy-server=http://nowhere.invalid',
  '--proxy-bypass-list=<-loopback>',
  '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1',
  '--disable-quic',
  // Chrome and its headless shell spell this differently.
  '--webrtc-ip-handling-policy=disable_non_proxied_udp',
  '--force-webrtc-ip-handling-policy=disable_non_proxied_udp',
  // The only certificate that it meets is the proxy's.
  '--ignore-certificate-errors',
];

/**
 * Playwright puts the profile in the temporary folder, and cannot remove it when this process is killed. So it gets a
 * folder that names its process, which a later start removes.
 */
const useScratchFolder = lazy(() => {
  const [parent, original] = [tmpdir(), { ...process.env }];
  for (const name of readdirSync(parent)) {
    const owner = name.match(/^gezel-browser-(\d+)-/)?.[1];
    if (owner && !isRunning(Number(owner))) remove(join(parent, name));
  }
  const folder = mkdtempSync(join(parent, `gezel-browser-${process.pid}-`));
  process.on('exit', () => remove(folder));
  Object.assign(process.env, { TMPDIR: folder, TEMP: folder });
  // Chromium keeps a socket in its temporary folder, whose path has to be short.
  return { ...original, CHROME_CONFIG_HOME: folder };
});

/** It talks to this process over pipes, and exits when they close, however this process ends. */
export async function launch({ executable, sandbox }: BrowserProgram): Promise<Browser> {
  try {
    return await chromium.launch({
      executablePath: executable,
      chromiumSandbox: sandbox && process.getuid?.() !== 0,
      args: offlineFlags,
      env: useScratchFolder(),
      timeout: 60_000,
    });
  } catch (error) {
    const message = messageOf(error);
    if (/sandboxing failed|No usable sandbox|Failed to move to new namespace/i.test(message))
      throw new ToolError(
        "Chromium's sandbox cannot start here. Allow user namespaces, or set browser.sandbox to false in settings.json.",
      );
    const complaint = message.match(/\[err\] (.+)/)?.[1] ?? message.split('\n')[0] ?? '';
    throw new ToolError(
      `${executable} did not start: ${shorten(complaint, 300)}. Check browser.executable in settings.json.`,
    );
  }
}

export function throughProxy(login: ProxyLogin): BrowserContextOptions {
  return { proxy: { ...login, bypass: '<-loopback>' }, ignoreHTTPSErrors: true };
}

function remove(folder: string): void {
  try {
    rmSync(folder, { recursive: true, force: true });
  } catch {
    // It is another user's, or still in use.
  }
}
