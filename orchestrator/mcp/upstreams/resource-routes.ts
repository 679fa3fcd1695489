import type { Upstream } from './upstream.js';

const wrapped = /^gezel:\/\/([^/]+)\/(.+)$/s;

export interface ResourceRoute {
  readonly upstream: Upstream;
  /** As that server knows it. */
  readonly uri: string;
}

/** URIs stay as they are, since results refer to them. One that an earlier server has too is wrapped. */
export function exposedUris(): (server: string, uri: string) => string {
  const owners = new Map<string, string>();
  return (server, uri) => {
    if (!owners.has(uri)) owners.set(uri, server);
    return owners.get(uri) === server && !wrapped.test(uri) ? uri : wrap(server, uri);
  };
}

/** Makes a result's links lead back to the server that gave them, though they are in no list, or in another's too. */
export function routeLinks(upstream: Upstream, upstreams: () => readonly Upstream[], content: unknown): void {
  for (const block of Array.isArray(content) ? content : []) {
    if (block?.type !== 'resource_link' || typeof block.uri !== 'string') continue;
    const route = findResource(upstreams(), block.uri);
    if (!route) upstream.rememberLink(block.uri);
    else if (route.upstream !== upstream || route.uri !== block.uri) block.uri = wrap(upstream.name, block.uri);
  }
}

/** The server that lists the URI, has linked to it in a result, or has a template for it. */
export function findResource(upstreams: readonly Upstream[], uri: string): ResourceRoute | undefined {
  const [, server, inner] = uri.match(wrapped) ?? [];
  const named = upstreams.find(({ name }) => encodeURIComponent(name) === server);
  if (named && inner) return { upstream: named, uri: inner };
  const upstream =
    upstreams.find((one) => urisOf(one).includes(uri)) ??
    upstreams.find(({ linked }) => linked.has(uri)) ??
    upstreams.find(({ definitions }) => definitions?.resourceTemplates.some((one) => fits(one.uriTemplate, uri)));
  return upstream && { upstream, uri };
}

/** A server may have more than it lists. It is asked only if it is the one server that could. */
export function guessResource(upstreams: readonly Upstream[], uri: string): ResourceRoute | undefined {
  const scheme = uri.slice(0, uri.indexOf(':') + 1);
  const withResources = upstreams.filter(({ definitions }) => definitions?.offers.includes('resources'));
  const withScheme = withResources.filter((one) => urisOf(one).some((known) => known.startsWith(scheme)));
  const [upstream, another] = withScheme.length > 0 ? withScheme : withResources;
  return upstream && !another ? { upstream, uri } : undefined;
}

function wrap(server: string, uri: string): string {
  return `gezel://${encodeURIComponent(server)}/${uri}`;
}

function urisOf({ definitions }: Upstream): string[] {
  const { resources = [], resourceTemplates = [] } = definitions ?? {};
  return [...resources.map(({ uri }) => uri), ...resourceTemplates.map(({ uriTemplate }) => uriTemplate)];
}

/** Whether the template's literal parts occur in order. The server has the last word. */
function fits(template: string, uri: string): boolean {
  const [start = '', ...rest] = template.split(/\{[^{}]*\}/);
  let at = uri.startsWith(start) ? start.length : -1;
  for (const part of rest) {
    const found = at === -1 ? -1 : uri.indexOf(part, at);
    at = found === -1 ? -1 : found + part.length;
  }
  return at !== -1 && uri.endsWith(rest.at(-1) ?? start);
}
