import type { OpenAICompatibleProvider } from '@ai-sdk/openai-compatible';
import type { LanguageModelV3 } from '@ai-sdk/provider';
import type { EmbeddingModel } from 'ai';
import { codeOf, messageOf, ToolError } from '../../../sdk/errors.js';
import { type Answer, requestConfigured, toResponse } from '../net/configured-request.js';
import type { Hop } from '../net/exchange.js';
import { asAnthropicStream } from './anthropic-stream.js';
import type { Provider, ServedModel } from './model-choice.js';
import { repairedStream } from './stream-repair.js';

/** Faults that will be the same a few seconds later, so they are not tried again. */
const lastingFault = /^(ECONNREFUSED|ENOTFOUND|.*CERT.*|ERR_SSL.*|UNABLE_TO_VERIFY.*)$/;

/** Has the last word on a request's body. */
type Rewrite = (body: string) => Buffer;

/** The model as the `ai` library takes it, for text, streaming and tool calls alike. */
export async function languageModelOf({ provider, id }: ServedModel, rewrite?: Rewrite): Promise<LanguageModelV3> {
  if (provider.type !== 'anthropic') return (await openAiClient(provider, rewrite)).chatModel(id);
  const { createAnthropic } = await import('@ai-sdk/anthropic');
  // With no key at all, the library would take one from the environment and send it to this address.
  return createAnthropic({ ...connectionTo(provider, rewrite), apiKey: provider.apiKey ?? '' }).messages(id);
}

export async function embeddingModelOf({ provider, id }: ServedModel): Promise<EmbeddingModel> {
  return (await openAiClient(provider)).embeddingModel(id);
}

/** A redirect is not followed: it would take the text and the key to a host that the policy has not judged. */
export async function requestFrom(provider: Provider, hop: Hop, signal?: AbortSignal): Promise<Answer> {
  const proxy = provider.proxy();
  let answer: Answer;
  try {
    answer = await requestConfigured(hop, proxy, signal);
  } catch (error) {
    const cause = error instanceof Error ? error.cause : undefined;
    if (!lastingFault.test(codeOf(cause) ?? '')) throw error;
    if (proxy)
      throw new ToolError(
        `Cannot reach ${provider.baseUrl} through the proxy ${proxy.host} (${codeOf(cause)}). Correct network.proxy, or list the host in network.noProxy.`,
      );
    throw new ToolError(
      `Cannot reach ${provider.baseUrl} (${messageOf(cause) || codeOf(cause)}). Start the server, or correct providers.${provider.name}.baseUrl.`,
    );
  }
  if (answer.status < 300 || answer.status >= 400) return answer;
  answer.body.destroy();
  throw new ToolError(
    `${provider.baseUrl} redirects to ${answer.headers.location}. Put the final address in providers.${provider.name}.baseUrl.`,
  );
}

async function openAiClient(provider: Provider, rewrite?: Rewrite): Promise<OpenAICompatibleProvider> {
  const { createOpenAICompatible } = await import('@ai-sdk/openai-compatible');
  return createOpenAICompatible({
    ...connectionTo(provider, rewrite),
    name: 'provider',
    apiKey: provider.apiKey,
    includeUsage: true,
    transformRequestBody: provider.type === 'openai' ? withOpenAiNames : undefined,
  });
}

function connectionTo(
  provider: Provider,
  rewrite?: Rewrite,
): { baseURL: string; headers: Provider['headers']; fetch: typeof fetch } {
  return {
    baseURL: provider.baseUrl,
    headers: provider.headers,
    fetch: (url, init) => fetchReply(provider, new URL(String(url)), init ?? {}, rewrite),
  };
}

/** The providers' clients post JSON, and nothing else. */
async function fetchReply(provider: Provider, url: URL, init: RequestInit, rewrite?: Rewrite): Promise<Response> {
  const json = String(init.body);
  const headers = Object.fromEntries(new Headers(init.headers));
  const hop = { url, method: 'POST', headers, body: rewrite?.(json) ?? json };
  const answer = await requestFrom(provider, hop, init.signal ?? undefined);
  // Inside a JSON string the quotes would be escaped.
  if (answer.status >= 400 || !json.includes('"stream":true')) return toResponse(answer);
  if (answer.headers['content-type']?.includes('text/html')) {
    answer.body.destroy();
    throw new ToolError(
      `${provider.baseUrl} answers with a web page. Check providers.${provider.name}.baseUrl, which usually ends in /v1.`,
    );
  }
  return toResponse(answer, provider.type === 'anthropic' ? asAnthropicStream(answer) : repairedStream(answer));
}

/** OpenAI's reasoning models refuse `max_tokens`, which is the only spelling that many other servers know. */
function withOpenAiNames({ max_tokens, ...body }: Record<string, unknown>): Record<string, unknown> {
  return { ...body, max_completion_tokens: max_tokens };
}
