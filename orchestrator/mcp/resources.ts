import {
  type InputRequiredResult,
  ProtocolError,
  ProtocolErrorCode,
  type ReadResourceResult,
  type Resource,
  type ResourceTemplateType,
} from '@modelcontextprotocol/server';
import type { Era } from '../pipeline/calling-client.js';
import { callForClient, isQuestion, requireSuccess } from './client-calls.js';
import { type Endpoint, listPatienceMs, requestPatienceMs } from './endpoint.js';
import type { Exchange } from './exchange.js';
import { exposedUris, findResource, guessResource, type ResourceRoute } from './upstreams/resource-routes.js';
import { operationName } from './upstreams/tool-table.js';

export async function listResources(endpoint: Endpoint, era: Era): Promise<Resource[]> {
  const scope = endpoint.upstreams();
  await scope.learn(listPatienceMs, era);
  const expose = exposedUris();
  return scope.upstreams.flatMap(({ name, definitions }) =>
    (definitions?.resources ?? []).map((resource) => ({ ...resource, uri: expose(name, resource.uri) })),
  );
}

export async function listResourceTemplates(endpoint: Endpoint, era: Era): Promise<ResourceTemplateType[]> {
  const scope = endpoint.upstreams();
  await scope.learn(listPatienceMs, era);
  const expose = exposedUris();
  return scope.upstreams.flatMap(({ name, definitions }) =>
    (definitions?.resourceTemplates ?? []).map((one) => ({ ...one, uriTemplate: expose(name, one.uriTemplate) })),
  );
}

export async function readResource(
  endpoint: Endpoint,
  exchange: Exchange,
  uri: string,
): Promise<ReadResourceResult | InputRequiredResult> {
  const route = await requireResource(endpoint, uri, exchange.era);
  const target = { tool: operationName(route.upstream.name, 'resources/read'), arguments: { uri: route.uri } };
  const reply = await callForClient(endpoint, exchange, target);
  if (isQuestion(reply)) return reply;
  // What the output cap has cut arrives as text.
  const contents = requireSuccess(reply).output.content.map(({ resource, text }) =>
    resource ? Object(resource) : { uri, mimeType: 'text/plain', text },
  );
  return { contents: contents.map((content) => (content.uri === route.uri ? { ...content, uri } : content)) };
}

/** `uri` may also be a template. */
export async function requireResource(endpoint: Endpoint, uri: string, era: Era): Promise<ResourceRoute> {
  const scope = endpoint.upstreams();
  const find = (): ResourceRoute | undefined => findResource(scope.upstreams, uri);
  const route = find() ?? (await scope.learnUntil(find, requestPatienceMs, era)) ?? guessResource(scope.upstreams, uri);
  if (route) return route;
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, `Resource not found: no server offers ${uri}.`, { uri });
}
