import { once } from 'node:events';
import { mkdirSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { entry, median, scratchEnv, startServer, timed } from './harness.js';

const rounds = 3;

/** Each call opens another page, with a style sheet, a script and a hundred links, so nothing is answered from memory. */
function answer({ url }, response) {
  const links = Array.from({ length: 100 }, (_, row) => `<li><a href="/item/${row}">Item ${row}</a>`).join('');
  const [type, body] = url.endsWith('.css')
    ? ['text/css', 'li { margin: 4px }']
    : url.endsWith('.js')
      ? ['text/javascript', 'document.title = location.pathname']
      : ['text/html', `<link rel="stylesheet" href="${url}.css"><script src="${url}.js"></script><ul>${links}</ul>`];
  response.writeHead(200, { 'content-type': type }).end(body);
}

export default async function measure(scratch) {
  const site = createServer(answer);
  await once(site.listen(0, '127.0.0.1'), 'listening');
  const host = `127.0.0.1:${site.address().port}`;
  const [env, workspace] = [scratchEnv(scratch), join(scratch, 'workspace')];
  for (const folder of [workspace, env.GEZEL_HOME]) mkdirSync(folder);
  const settings = { network: { allowPrivate: [host] }, browser: { sandbox: false } };
  writeFileSync(join(env.GEZEL_HOME, 'settings.json'), JSON.stringify(settings));

  const [firsts, seconds] = [[], []];
  for (let round = 0; round < rounds; round++) {
    const server = await startServer([entry, 'serve', '--allow', 'exec,network'], { cwd: workspace, env });
    const browse = async (path) => {
      const text = await server.call('browse_web', { url: `http://${host}${path}` });
      if (!text.includes(`Title: ${path}`) || !text.includes('Item 99')) throw new Error(`Not the page: ${text}`);
    };
    firsts.push(await timed(() => browse('/first')));
    seconds.push(await timed(() => browse('/second')));
    await server.stop();
  }
  site.close();
  const figures = { ours: median(firsts), theirs: median(seconds) };
  return [{ name: 'first browse_web call', unit: 'ms', against: 'second call', atLeast: 3, ...figures }];
}
