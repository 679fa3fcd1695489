import { execFileSync } from 'node:child_process';
import { findProgram } from '../../orchestrator/host/programs.js';
import { needsBrowser } from '../../servers/common/browser/program.js';
import { gatewayWith } from './gateway.js';
import { loopback } from './loopback.js';

export const hasNoBrowser = !needsBrowser.anyOf.some((name) => findProgram(name));

/** A gateway that may start the browser and reach `servers`. Test machines often forbid Chromium's own sandbox. */
export function browserGateway(files = {}, { servers = [], allow = 'exec,network,write', settings, ...options } = {}) {
  const network = { allowPrivate: servers.map(({ host }) => host) };
  return gatewayWith(files, {
    args: allow ? ['--allow', allow] : [],
    settings: { network, ...settings, browser: { sandbox: false, ...settings?.browser } },
    ...options,
  });
}

/** A loopback site. Each page is HTML, or a function of the request and the response. */
export function site(pages) {
  return loopback((request, response) => {
    const page = pages[request.url.split('?')[0]];
    if (typeof page === 'function') return page(request, response);
    const type = request.url.endsWith('.js') ? 'text/javascript' : 'text/html; charset=utf-8';
    response.writeHead(page === undefined ? 404 : 200, { 'content-type': type }).end(page ?? 'Not here');
  });
}

export const imagesIn = ({ content }) =>
  content.filter(({ type }) => type === 'image').map(({ data }) => Buffer.from(data, 'base64'));

/** The ids of the Chromium processes below a process. */
export function browsersUnder(pid) {
  const rows = execFileSync('ps', ['-A', '-o', 'pid=,ppid=,comm='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => line.trim().match(/^(\d+) +(\d+) (.*)/));
  const below = (parent) => rows.filter((row) => row[2] === String(parent)).flatMap((row) => [row, ...below(row[1])]);
  return below(pid).flatMap(([, id, , name]) => (/chrom/i.test(name) ? Number(id) : []));
}
