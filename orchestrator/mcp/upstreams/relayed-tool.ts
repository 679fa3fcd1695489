import * as z from 'zod';
import { ToolError } from '../../../sdk/errors.js';
import { RichOutput } from '../../../sdk/output.js';
import type { Tool } from '../../../sdk/tool.js';
import type { Call } from '../../pipeline/call.js';
import { clientOf } from '../../pipeline/calling-client.js';
import { mirroredHeaders } from './mirrored-headers.js';
import { routeLinks } from './resource-routes.js';
import { promptOutput, refusedRequest, refusedTool, resourceOutput, toolOutput } from './results.js';
import type { UpstreamScope } from './scope.js';
import type { UpstreamEntry } from './tool-table.js';
import { type Fields, RpcError } from './wire.js';

/** The server checks its own arguments. */
const anyArguments = z.looseObject({});
/** The pipeline's deadline. The limit that counts is the one on silence, which progress starts anew. */
export const longestRelayMs = 24 * 60 * 60_000;

/** A third-party tool or operation as a tool that the pipeline can run, for this one call. */
export function relayedTool(scope: UpstreamScope, entry: UpstreamEntry, call: Call): Tool {
  const { name, description, upstream } = entry;
  return {
    name,
    description,
    input: anyArguments,
    effects: (args) => [
      { kind: 'third-party', subject: `${upstream.name}/${grantedAs(entry, args)}`, host: upstream.hostname() },
    ],
    timeoutMs: () => longestRelayMs,
    run: (args, { outputChars }) =>
      entry.judged ? callTool(scope, entry, call, args, outputChars) : operate(entry, call, args, outputChars),
  };
}

/** Whoever may get a prompt or read a resource may also complete its arguments and follow it. */
function grantedAs({ judged, original }: UpstreamEntry, args: Fields): string {
  if (judged) return original;
  const completesPrompt = original === 'completion/complete' && Object(args.ref).type === 'ref/prompt';
  return original === 'prompts/get' || completesPrompt ? 'prompts/get' : 'resources/read';
}

async function callTool(
  scope: UpstreamScope,
  entry: UpstreamEntry,
  call: Call,
  args: Fields,
  outputChars: number,
): Promise<RichOutput> {
  const { upstream, original } = entry;
  // The call was judged by what was known. The running server may have said otherwise since.
  const check = (): undefined => {
    const standing = upstream.tools.get(original)?.standing;
    if (standing === 'changed') throw scope.withheldError(entry);
    if (!standing) throw new ToolError(`The server ${upstream.name} no longer has the tool ${original}.`, 'not-found');
  };
  const era = clientOf(call)?.era;
  const headers = upstream.hostname() === undefined ? undefined : mirroredHeaders(entry.inputSchema, args);
  const request = { method: 'tools/call', params: { name: original, arguments: args }, call, headers };
  try {
    const result = await upstream.link.relay(request, () => upstream.refreshingTools?.then(check) ?? check());
    routeLinks(upstream, () => scope.upstreams, result.content);
    return toolOutput(result, outputChars, era);
  } catch (error) {
    throw error instanceof RpcError ? refusedTool(error.fault, era) : error;
  }
}

async function operate(
  { upstream, original: method }: UpstreamEntry,
  call: Call,
  args: Fields,
  outputChars: number,
): Promise<RichOutput> {
  if (method === 'resources/subscribe') {
    // The subscription itself is the client's, and ends with its connection.
    await upstream.link.connect(clientOf(call)?.era);
    return new RichOutput([{ type: 'text', text: `${args.uri} may be followed.` }]);
  }
  const { name, arguments: given, uri, ref, argument, context } = args;
  const params = { name, arguments: given, uri, ref, argument, context };
  const result = await upstream.link.relay({ method, params, call }).catch((error: unknown) => {
    throw error instanceof RpcError ? refusedRequest(error.fault) : error;
  });
  if (method === 'prompts/get') return promptOutput(result, outputChars);
  if (method === 'resources/read') return resourceOutput(result, outputChars);
  return new RichOutput([{ type: 'text', text: 'Completed.' }], { completion: result.completion });
}
