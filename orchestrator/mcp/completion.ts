import { type CompleteRequestParams, type CompleteResult, ProtocolError } from '@modelcontextprotocol/server';
import { explainCall } from '../pipeline/explain.js';
import { callForClient, isQuestion, requireSuccess, type Target } from './client-calls.js';
import type { Endpoint } from './endpoint.js';
import type { Exchange } from './exchange.js';
import { requirePrompt } from './prompts.js';
import { requireResource } from './resources.js';
import { operationName } from './upstreams/tool-table.js';
import { rpcCodes } from './upstreams/wire.js';

const nothing: CompleteResult = { completion: { values: [] } };

/** A client asks at each keystroke, so where the user would have to approve, there are no suggestions. */
export async function complete(
  endpoint: Endpoint,
  exchange: Exchange,
  params: CompleteRequestParams,
): Promise<CompleteResult> {
  const target = await targetOf(endpoint, exchange, params);
  if (!target) return nothing;
  const caller = endpoint.callerFor(exchange.clientName);
  if ((await explainCall(endpoint.services, { ...target, caller })).verdict === 'ask') return nothing;
  try {
    const reply = await callForClient(endpoint, exchange, target);
    const completion = isQuestion(reply) ? undefined : Object(requireSuccess(reply).output.extra.completion);
    return Array.isArray(completion?.values) ? { completion } : nothing;
  } catch (error) {
    // We declare completions for all servers, and not each of them has any.
    if (error instanceof ProtocolError && error.code === rpcCodes.methodNotFound) return nothing;
    throw error;
  }
}

async function targetOf(
  endpoint: Endpoint,
  { era }: Exchange,
  { ref, argument, context }: CompleteRequestParams,
): Promise<Target | undefined> {
  if (ref.type === 'ref/prompt')
    return (await requirePrompt(endpoint, ref.name, era)).completionFor?.({ argument, context });
  const { upstream, uri } = await requireResource(endpoint, ref.uri, era);
  const tool = operationName(upstream.name, 'completion/complete');
  return { tool, arguments: { ref: { type: ref.type, uri }, argument, context } };
}
