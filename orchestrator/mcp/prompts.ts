import {
  type GetPromptResult,
  type InputRequiredResult,
  type Prompt,
  ProtocolError,
  ProtocolErrorCode,
} from '@modelcontextprotocol/server';
import { exposedName } from '../../registry/upstream-names.js';
import { didYouMean } from '../../sdk/wording.js';
import { settingsOrDefaults } from '../config/settings.js';
import type { Era } from '../pipeline/calling-client.js';
import { callForClient, isQuestion, requireSuccess, type Target } from './client-calls.js';
import type { TextPrompt } from './craftbook-prompts.js';
import { type Endpoint, listPatienceMs, requestPatienceMs } from './endpoint.js';
import type { Exchange } from './exchange.js';
import { operationName } from './upstreams/tool-table.js';

/** Another server's prompt is a call through the pipeline, each block of whose output becomes a message. */
interface RelayedPrompt {
  readonly definition: Prompt;
  callFor(args: Record<string, string> | undefined): Target;
  completionFor?(params: object): Target;
}

type OfferedPrompt = RelayedPrompt | TextPrompt;

export async function listPrompts(endpoint: Endpoint, era: Era): Promise<Prompt[]> {
  await endpoint.upstreams().learn(listPatienceMs, era);
  return offeredPrompts(endpoint, await ownPrompts(endpoint)).map(({ definition }) => definition);
}

export async function getPrompt(
  endpoint: Endpoint,
  exchange: Exchange,
  params: { name: string; arguments?: Record<string, string> },
): Promise<GetPromptResult | InputRequiredResult> {
  const prompt = await requirePrompt(endpoint, params.name, exchange.era);
  if ('textFor' in prompt) {
    const content = { type: 'text', text: prompt.textFor(params.arguments) } as const;
    return { description: prompt.definition.description, messages: [{ role: 'user', content }] };
  }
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
  const own = await ownPrompts(endpoint);
  const find = (): OfferedPrompt | undefined =>
    offeredPrompts(endpoint, own).find((one) => one.definition.name === name);
  const prompt = find() ?? (await endpoint.upstreams().learnUntil(find, requestPatienceMs, era));
  if (prompt) return prompt;
  const names = offeredPrompts(endpoint, own).map(({ definition }) => definition.name);
  throw new ProtocolError(ProtocolErrorCode.InvalidParams, `No prompt named ${name}.${didYouMean(name, names)}`);
}

/** The craftbooks, for a caller who can start them. */
async function ownPrompts(endpoint: Endpoint): Promise<TextPrompt[]> {
  const { catalog, settings } = endpoint.services;
  const tools = catalog.builtInsOf(endpoint.callerFor(), settingsOrDefaults(settings));
  if (!tools.some(({ name }) => name === 'invoke_craftbook')) return [];
  return (await import('./craftbook-prompts.js')).craftbookPrompts(endpoint);
}

function offeredPrompts(endpoint: Endpoint, own: readonly TextPrompt[]): OfferedPrompt[] {
  const offered = new Map<string, OfferedPrompt>(own.map((prompt) => [prompt.definition.name, prompt]));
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
