import {
  type GetPromptResult,
  type InputRequiredResult,
  type Prompt,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import { exposedName } from '../../registry/upstream-names.js';
import { didYouMean } from '../../sdk/wording.js';
import type { Era } from '../pipeline/calling-client.js';
import { callForClient, isQuestion, requireSuccess, type Target } from './client-calls.js';
import { type Endpoint, listPatienceMs, requestPatienceMs } from './endpoint.js';
import type { Exchange } from './exchange.js';
import { operationName } from './upstreams/tool-table.js';

/**
 * A prompt is a definition and a call through the pipeline, each block of whose output becomes a message. So any tool
 * can stand behind one: a built-in toolset needs only a source of these in `offeredPrompts`.
 */
export interface OfferedPrompt {
  readonly definition: Prompt;
  callFor(args: Record<string, string> | undefined): Target;
  completionFor?(params: object): Target;
}

export async function listPrompts(endpoint: Endpoint, era: Era): Promise<Prompt[]> {
  await endpoint.upstreams().learn(listPatienceMs, era);
  return offeredPrompts(endpoint).map(({ definition }) => definition);
}

export async function getPrompt(
  endpoint: Endpoint,
  exchange: Exchange,
  params: { name: string; arguments?: Record<string, string> },
): Promise<GetPromptResult | InputRequiredResult> {
  const prompt = await requirePrompt(endpoint, params.name, exchange.era);
  const reply = await callForClient(endpoint, exchange, prompt.callFor(params.arguments));
  if (isQuestion(reply)) return reply;
  const { content, extra } = requireSuccess(reply).output;
  const messages = content.map(({ role, ...block }) => ({
    role: role === 'assistant' ? role : 'user',
    content: block,
  }));
  return { ...extra, messages: messages as GetPromptResult['messages'] };
}

export async function requirePrompt(endpoint: Endpoint, name: string, era: Era): Promise<OfferedPrompt> {
  const find = (): OfferedPrompt | undefined => offeredPrompts(endpoint).find((one) => one.definition.name === name);
  const prompt = find() ?? (await endpoint.upstreams().learnUntil(find, requestPatienceMs, era));
  if (prompt) return prompt;
  const names = offeredPrompts(endpoint).map(({ definition }) => definition.name);
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, `No prompt named ${name}.${didYouMean(name, names)}`);
}

function offeredPrompts(endpoint: Endpoint): OfferedPrompt[] {
  const offered = new Map<string, OfferedPrompt>();
  for (const { name: server, prefix, definitions } of endpoint.upstreams().upstreams) {
    for (const prompt of definitions?.prompts ?? []) {
      const name = exposedName(server, prefix, prompt.name, (wanted) => offered.has(wanted));
      offered.set(name, {
        definition: { ...prompt, name },
        callFor: (args) => ({
          tool: operationName(server, 'prompts/get'),
          arguments: { name: prompt.name, arguments: args },
        }),
        completionFor: (params) => ({
          tool: operationName(server, 'completion/complete'),
          arguments: { ...params, ref: { type: 'ref/prompt', name: prompt.name } },
        }),
      });
    }
  }
  return [...offered.values()];
}
