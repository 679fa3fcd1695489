import { createHash } from 'node:crypto';
import { createSocket } from 'node:dgram';
import { once } from 'node:events';
import { symlinkSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { generate } from 'selfsigned';
import { describe, expect, onTestFinished, test } from 'vitest';
import { browserGateway, hasNoBrowser, site } from '../../support/browser.js';
import { loopback } from '../../support/loopback.js';
import { Scratch } from '../../support/scratch.js';

/** Chromium itself keeps these from another loopback host, so their own host shows that the proxy judges them. */
const backgroundWorker = (name, host) =>
  `fetch('http://${host}/${name}'); fetch('/${name}', { method: 'POST' }).finally(() => fetch('/${name}'))`;

/** A page that tries each way that it has to `host`. */
const everyWay = (host) => ({
  '/': `<img src="http://${host}/image"><iframe src="http://${host}/frame"></iframe><img src="/redirect">
    <link rel="preconnect" href="http://${host}"><link rel="prefetch" href="http://${host}/prefetch">
    <script>
      fetch('http://${host}/fetch', { mode: 'no-cors' });
      new WebSocket('ws://${host}/socket');
      new EventSource('http://${host}/events');
      new Worker('/worker.js');
      new SharedWorker('/shared.js');
      navigator.serviceWorker.register('/service.js');
      navigator.sendBeacon('http://${host}/beacon', 'data');
      open('http://${host}/popup');
    </script>`,
  '/redirect': (_, response) => response.writeHead(302, { location: `http://${host}/redirected` }).end(),
  '/worker.js': `fetch('http://${host}/worker'); new WebSocket('ws://${host}/worker-socket')`,
  '/shared.js': backgroundWorker('shared', host),
  '/service.js': backgroundWorker('service', host),
});

function greetSockets(server) {
  server.on('upgrade', ({ headers }, socket) => {
    const accept = createHash('sha1')
      .update(`${headers['sec-websocket-key']}258EAFA5-E914-47DA-95CA-C5AB0DC85B11`)
      .digest('base64');
    socket.on('error', () => {});
    socket.end(
      `HTTP/1.1 101 Switching\r\nupgrade: websocket\r\nconnection: upgrade\r\nsec-websocket-accept: ${accept}\r\n\r\n\x81\x05howdy`,
      'latin1',
    );
  });
}
const socketPage = `<body><script>new WebSocket(location.origin.replace('http', 'ws')).onmessage = ({ data }) => document.body.append(data)</script>`;

describe.skipIf(hasNoBrowser)('what a page reaches', () => {
  test('every kind of request obeys the address rules and the host rules', async () => {
    const target = await loopback((_, response) => response.end());
    let connections = 0;
    target.server.on('connection', () => connections++);
    const start = await site(everyWay(`localhost:${target.port}`));
    const { ok, scratch } = await browserGateway({}, { servers: [start] });
    const visit = () => ok('browse_web', { url: start.url, steps: [{ action: 'wait', ms: 1000 }] });

    expect(await visit()).toContain('resolves to the private address');
    const allowPrivate = [start.host, `localhost:${target.port}`];
    scratch.configure('settings.json', { network: { allowPrivate }, browser: { sandbox: false } });
    scratch.configure('policy.json', { rules: [{ verdict: 'deny', host: 'localhost' }] });
    expect(await visit()).toContain('This call may not reach that host');
    expect(connections).toBe(0);

    // Each of those ways does lead there once it may, but for the beacon, which is a POST.
    scratch.configure('policy.json', {});
    const ways = ['image', 'frame', 'redirected', 'fetch', 'socket', 'events', 'worker', 'worker-socket', 'popup'];
    const reached = () => target.requests.map(({ url }) => url.slice(1));
    await expect.poll(() => visit().then(reached), { timeout: 30_000 }).toEqual(expect.arrayContaining(ways));
    expect(reached()).not.toContain('beacon');
    const own = start.requests.map(({ method, url }) => `${method} ${url}`);
    expect(own).toEqual(expect.arrayContaining(['GET /shared', 'GET /service']));
    expect(own.join()).not.toContain('POST');
  });

  test('a further host asks, and a page reaches nothing between calls', async () => {
    const other = await site({ '/lib.js': 'document.write("From afar")' });
    const start = await site({ '/': `<script src="http://localhost:${other.port}/lib.js"></script>`, '/tick': 'ok' });
    const { ok, pending } = await browserGateway(
      {},
      {
        servers: [start, { host: `localhost:${other.port}` }],
        allow: 'exec',
        policy: { rules: [{ verdict: 'allow', effect: 'network', host: '127.0.0.1' }] },
      },
    );
    expect(await ok('browse_web', { url: start.url })).toContain('call again with it in hosts');
    await pending('browse_web', { url: start.url, hosts: ['localhost'] });
    await pending('browse_web', { url: start.url, hosts: ['*'] });
    expect(other.requests).toEqual([]);

    await ok('browse_web', {
      steps: [
        { action: 'evaluate', text: 'setInterval(() => fetch("/tick"), 100)' },
        { action: 'wait', ms: 300 },
      ],
    });
    await sleep(100);
    const ticks = start.requests.length;
    expect(start.requests.at(-1).url).toBe('/tick');
    await sleep(500);
    expect(start.requests.length).toBe(ticks);
  });

  test('HTTPS and WebSockets work, with the certificate checked', async () => {
    const extensions = [{ name: 'subjectAltName', altNames: [{ type: 7, ip: '127.0.0.1' }] }];
    const made = await generate([{ name: 'commonName', value: 'test' }], {
      keyType: 'ec',
      algorithm: 'sha256',
      extensions,
    });
    const server = createServer({ key: made.private, cert: made.cert }, (_, response) =>
      response.setHeader('content-type', 'text/html').end(socketPage),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => server.close());
    const [port, plain] = [server.address().port, await site({ '/': socketPage })];
    for (const each of [server, plain.server]) greetSockets(each);
    const authority = join(new Scratch({ 'ca.pem': made.cert }).workspace, 'ca.pem');
    const servers = [plain, { host: `127.0.0.1:${port}` }, { host: `localhost:${port}` }];
    const { ok, fails } = await browserGateway({}, { servers, env: { NODE_EXTRA_CA_CERTS: authority } });

    for (const url of [`https://127.0.0.1:${port}`, plain.url])
      expect(await ok('browse_web', { url, steps: [{ action: 'wait', text: 'howdy' }] })).toContain('howdy');
    expect(await fails('browse_web', { url: `https://localhost:${port}` })).toContain(
      "does not match certificate's altnames",
    );
  });

  test('the browser does not call its makers, and WebRTC sends nothing', async () => {
    const udp = createSocket('udp4');
    let packets = 0;
    await once(udp.on('message', () => packets++).bind(0, '127.0.0.1'), 'listening');
    onTestFinished(() => udp.close());
    const start = await site({
      '/': `<form><input name="name"><input name="email"><input name="address"><input type="password"><textarea>speling</textarea></form>
        <script>
          const peer = new RTCPeerConnection({ iceServers: [{ urls: 'stun:127.0.0.1:${udp.address().port}' }] });
          peer.createDataChannel('data');
          peer.setLocalDescription();
        </script>`,
    });
    // Any other host is refused by this policy, and would be named in the reply.
    const policy = { rules: [{ verdict: 'allow', effect: 'network', host: '127.0.0.1' }] };
    const { ok } = await browserGateway({}, { servers: [start], allow: 'exec', policy });
    const steps = [
      { action: 'type', selector: '[name=email]', text: 'a' },
      { action: 'wait', ms: 2000 },
    ];
    expect(await ok('browse_web', { url: start.url, steps })).not.toMatch(/Not loaded|Errors/);
    expect(packets).toBe(0);
  });

  test('local pages stay inside the workspace and its rules, and out of reach of other sites', async () => {
    const remote = await site({
      '/': '<script src="http://workspace.localhost/open.js"></script><iframe src="http://workspace.localhost/open.txt"></iframe>',
      '/bounce': (_, response) => response.writeHead(302, { location: 'http://workspace.localhost/open.txt' }).end(),
    });
    const files = {
      'open.txt': 'PUBLIC',
      'open.js': 'document.write("PUBLIC")',
      '.env': 'HIDDEN',
      'private/a.txt': 'HIDDEN',
    };
    const { ok, fails, scratch } = await browserGateway(files, {
      servers: [remote],
      policy: { rules: [{ verdict: 'deny', path: 'private/**' }] },
    });
    const outside = join(scratch.root, 'outside.txt');
    writeFileSync(outside, 'HIDDEN');
    symlinkSync(outside, join(scratch.workspace, 'link.txt'));
    const paths = [
      'open.txt',
      '.env',
      'private/a.txt',
      'PRIVATE/a.txt',
      'link.txt',
      '../outside.txt',
      '..%2foutside.txt',
      `file://${outside}`,
    ];
    const reading = `for (const path of ${JSON.stringify(paths)}) document.body.append(await fetch(path).then((got) => got.text(), String))`;
    writeFileSync(
      join(scratch.workspace, 'a.html'),
      `<iframe src="file://${outside}"></iframe><script type="module">${reading}; document.body.append('END')</script>`,
    );

    const text = await ok('browse_web', { url: 'a.html', steps: [{ action: 'wait', text: 'END' }] });
    expect(text).toContain('PUBLIC');
    expect(text).not.toContain('HIDDEN');
    for (const url of [`file://${outside}`, 'link.txt', '../outside.txt'])
      expect(await fails('browse_web', { url })).toContain('outside');
    expect(await fails('browse_web', { url: 'private/a.txt' })).toContain('Denied by policy');

    const leaving = (url) => ({ url: 'open.txt', steps: [{ action: 'navigate', url }] });
    const embedded = await ok('browse_web', leaving(remote.url));
    expect(embedded).toContain('A page from outside cannot use local files');
    expect(embedded).not.toContain('PUBLIC');
    expect(await fails('browse_web', leaving(`${remote.url}/bounce`))).toContain('cannot redirect to local files');
  });
});
