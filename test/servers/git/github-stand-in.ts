import { loopback } from '../../support/loopback.js';

const base = '/api/v3/repos/acme/shop/';

/**
 * An Enterprise server with the repository acme/shop. `routes` has the data by `METHOD path`: a list is paged, a
 * string is a diff, and `{ key, list }` is a paged list in an object. Each of `failures` answers one request first.
 */
export async function githubStandIn(routes) {
  const failures = [];
  const server = await loopback((request, response) => {
    const send = (status, body, headers = {}) => {
      const isText = typeof body === 'string';
      const type = isText ? 'application/vnd.github.diff' : 'application/json';
      response.writeHead(status, { 'content-type': `${type}; charset=utf-8`, ...headers });
      response.end(isText ? body : JSON.stringify(body));
    };
    if (failures.length > 0) return send(...failures.shift());
    const url = new URL(request.url, server.url);
    const wantsDiff = request.headers.accept.includes('diff');
    const data = routes[`${wantsDiff ? 'DIFF' : request.method} ${decodeURIComponent(url.pathname).replace(base, '')}`];
    if (data === undefined && wantsDiff)
      return send(406, { message: 'Sorry, the diff exceeded the maximum number of files (300).' });
    if (data === undefined) return send(404, { message: 'Not Found' });
    const list = Array.isArray(data) ? data : data.list;
    if (!list) return send(request.method === 'POST' ? 201 : 200, data);

    const [page, size] = [Number(url.searchParams.get('page') ?? 1), Number(url.searchParams.get('per_page') ?? 30)];
    const items = list.slice((page - 1) * size, page * size);
    url.searchParams.set('page', page + 1);
    const link = page * size < list.length ? { link: `<${url}>; rel="next"` } : {};
    return send(200, data.key ? { total_count: list.length, [data.key]: items } : items, link);
  });
  return { ...server, failures, apiUrl: `${server.url}/api/v3` };
}
