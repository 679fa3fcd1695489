import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { fileURLToPath } from 'node:url';

/** A workspace with these files and a Gezel home, both gone when the example ends, so that yours stay untouched. */
export function playground(files) {
  const root = mkdtempSync(join(tmpdir(), 'gezel-example-'));
  process.on('exit', () => rmSync(root, { recursive: true, force: true }));

  const workspace = join(root, 'workspace');
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(workspace, path)), { recursive: true });
    writeFileSync(join(workspace, path), content);
  }
  const env = { PATH: process.env.PATH, GEZEL_HOME: join(root, 'home'), GEZEL_KEYCHAIN: 'off' };
  mkdirSync(env.GEZEL_HOME);

  const entry = fileURLToPath(new URL('../dist/gezel.cjs', import.meta.url));
  const gezel = (...args) =>
    execFileSync(process.execPath, [entry, ...args], { cwd: workspace, env, encoding: 'utf8' });
  return { entry, env, workspace, gezel };
}
