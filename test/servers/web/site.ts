import { gatewayWith } from '../../support/gateway.js';
import { loopback } from '../../support/loopback.js';

/** A site and a gateway that may reach it. A page is HTML, `[body, headers, status]`, or a request handler. */
export async function gatewayAt(pages, { args = ['--allow', 'network'], settings, ...options } = {}) {
  const site = await loopback((request, response) => {
    const page = pages[request.url] ?? ['<h1>No such page</h1>', undefined, 404];
    if (typeof page === 'function') return page(request, response);
    const [body, headers = { 'content-type': 'text/html' }, status = 200] = Array.isArray(page) ? page : [page];
    response.writeHead(status, headers).end(body);
  });
  const network = { allowPrivate: [site.host] };
  const gateway = await gatewayWith({}, { args, settings: { network, ...settings }, ...options });
  return Object.assign(gateway, { site, at: (path) => ({ url: site.url + path }) });
}

/** What stands between the marks. */
export const untrustedIn = (text) => text.match(/^<(untrusted-\w+)>\n(.*)\n<\/\1>$/ms)[2];
