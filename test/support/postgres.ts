import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { chownSync, existsSync, mkdtempSync, readdirSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:net';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

const debianFolder = '/usr/lib/postgresql';
const version = existsSync(debianFolder) ? readdirSync(debianFolder).sort().at(-1) : undefined;

export const lacksPostgres = !version || !existsSync(join(debianFolder, version, 'bin', 'initdb'));

export async function freePort() {
  const server = createServer();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return port;
}

/** Debian's PostgreSQL in a scratch folder, on loopback. It refuses to run as root, so then it runs as nobody. */
export async function startPostgres() {
  const folder = mkdtempSync(join(tmpdir(), 'gezel-postgres-'));
  const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
  if (user.uid) chownSync(folder, user.uid, user.gid);
  const run = (program, ...args) =>
    execFileSync(join(debianFolder, version, 'bin', program), ['-D', join(folder, 'data'), ...args], {
      ...user,
      cwd: folder,
      env: {},
      stdio: 'ignore',
    });
  const [port, password] = [await freePort(), 'scratch-database-password'];
  writeFileSync(join(folder, 'password'), password);
  run('initdb', '--username=gezel', '--auth=scram-sha-256', `--pwfile=${join(folder, 'password')}`, '--no-sync');

  const start = () => run('pg_ctl', 'start', '--wait', '-l', 'log', '-o', `-p ${port} -h 127.0.0.1 -k ${folder}`);
  const crash = () => run('pg_ctl', 'stop', '--wait', '--mode=immediate');
  start();
  return {
    password,
    /** DBOS makes a database that is missing. */
    urlOf: (database) => `postgresql://gezel:${password}@127.0.0.1:${port}/${database}`,
    start,
    crash,
    remove() {
      crash();
      rmSync(folder, { recursive: true, force: true });
    },
  };
}
