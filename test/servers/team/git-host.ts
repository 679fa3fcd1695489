import { execFileSync, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { mkdirSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { buffer } from 'node:stream/consumers';
import { writeWithFolders } from '../../support/scratch.js';

/** Git's own HTTP backend on loopback, with one repository at `url`. `/moved` redirects to `redirect()`. */
export async function gitHost(scratch, redirect) {
  const folder = join(scratch.root, 'hosted', 'repo');
  mkdirSync(folder, { recursive: true });
  const env = { ...scratch.env, HOME: scratch.root };
  const git = (...words) =>
    execFileSync('git', ['-c', 'user.name=Test', '-c', 'user.email=test@example.com', ...words], {
      cwd: folder,
      env,
      encoding: 'utf8',
      stdio: 'pipe',
    }).trim();
  const commit = (message, files = {}) => {
    for (const [path, content] of Object.entries(files)) writeWithFolders(join(folder, path), content);
    git('add', '--all');
    git('commit', '--allow-empty', '--message', message);
  };
  git('init', '--initial-branch=main');

  const requests = [];
  const server = createServer(async (request, response) => {
    requests.push(request);
    const [path, query = ''] = request.url.split('?');
    if (path.startsWith('/moved'))
      return response.writeHead(301, { location: request.url.replace('/moved', redirect()) }).end();
    if (path.startsWith('/private')) return response.writeHead(401, { 'www-authenticate': 'Basic realm="x"' }).end();
    const cgi = {
      GIT_PROJECT_ROOT: join(folder, '..'),
      GIT_HTTP_EXPORT_ALL: '1',
      GIT_PROTOCOL: request.headers['git-protocol'] ?? '',
      HTTP_CONTENT_ENCODING: request.headers['content-encoding'] ?? '',
      CONTENT_TYPE: request.headers['content-type'] ?? '',
      REQUEST_METHOD: request.method,
      PATH_INFO: path,
      QUERY_STRING: query,
    };
    const { stdout } = spawnSync('git', ['http-backend'], { env: { ...env, ...cgi }, input: await buffer(request) });
    const end = stdout.indexOf('\r\n\r\n');
    const { Status = '200', ...headers } = Object.fromEntries(
      stdout
        .toString('utf8', 0, end)
        .split('\r\n')
        .map((line) => line.split(': ')),
    );
    response.writeHead(Number.parseInt(Status, 10), headers).end(stdout.subarray(end + 4));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  scratch.defer(() => server.close());
  const host = `localhost:${server.address().port}`;
  return { git, commit, folder, requests, host, url: `http://${host}/repo` };
}
