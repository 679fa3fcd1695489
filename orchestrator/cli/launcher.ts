import { readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { Script } from 'node:vm';
import { deferredRequire } from './deferred-require.js';

/** Set by the build, so that a cache is never used with another bundle. */
declare const BUNDLE_HASH: string;

/**
 * The `gezel` command. It runs the bundle from V8's code cache, which halves the start-up; Node 20 has no such
 * cache of its own. The build makes the cache, and a server under another Node version makes its own.
 */
async function launch(): Promise<void> {
  const bundlePath = join(__dirname, 'main.cjs');
  const cachePath = join(__dirname, `main-${BUNDLE_HASH}-${process.version}-${process.arch}.cache`);
  const cachedData = readIfPresent(cachePath);
  const script = new Script(readFileSync(bundlePath, 'latin1'), { filename: bundlePath, cachedData });
  const bundle = { exports: {} as typeof import('./main.js') };
  script.runInThisContext()(bundle, deferredRequire, bundlePath);

  const argv = process.argv.slice(2);
  const status = await bundle.exports.main(argv, __dirname);
  if (argv[0] === 'serve' && status === 0 && (!cachedData || script.cachedDataRejected)) saveCache(cachePath, script);
  // Once the output has drained, since an open stdin or an idle child would keep the process alive.
  process.stdout.write('', () => process.stderr.write('', () => process.exit(status)));
}

function readIfPresent(path: string): Buffer | undefined {
  try {
    return readFileSync(path);
  } catch {
    return undefined;
  }
}

function saveCache(path: string, script: Script): void {
  const staged = `${path}.${process.pid}`;
  try {
    writeFileSync(staged, script.createCachedData(), { flush: true });
    renameSync(staged, path);
  } catch {
    // A read-only installation starts more slowly, and that is all.
    rmSync(staged, { force: true });
  }
}

launch();
