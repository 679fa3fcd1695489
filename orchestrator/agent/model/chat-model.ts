import { setTimeout as sleep } from 'node:timers/promises';
import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import { messageOf, ToolError } from '../../../sdk/errors.js';
import type { ServedModel } from '../../host/model/model-choice.js';
import { languageModelOf } from '../../host/model/provider-clients.js';
import { explainProviderError, ownErrorIn } from '../../host/model/provider-errors.js';
import type { Pictures } from '../pictures.js';
import type { AssistantStep, NumberedStep } from '../steps.js';
import { toMessages } from './messages.js';
import { type PartialRequest, SentHistory } from './sent-history.js';
import { BrokenStream, readReply } from './stream.js';

const maxAttempts = 6;
const firstRetryMs = 500;
const longestRetryMs = 60_000;
/** Long enough for a local server to load its model. */
const silenceMs = 300_000;
/** How providers refuse a picture that is too large, or any at all. */
const pictureRefusals = [400, 413, 415, 422];
const overflowWording = /context[ _](length|window|size)|prompt is too long|too many tokens|maximum.{0,20}tokens/i;

export interface TurnRequest {
  readonly system: string;
  readonly steps: readonly NumberedStep[];
  readonly pictures?: Pictures;
  readonly tools: readonly LanguageModelV3FunctionTool[];
  readonly signal: AbortSignal;
  onText?(text: string): void;
  onRetry?(cause: string, waitMs: number): void;
}

export type ChatModel = (request: TurnRequest) => Promise<AssistantStep>;

/** The provider refused the conversation as too long. */
export class ContextOverflow extends ToolError {}

/** It speaks to the provider's client directly, since `ai` would validate the whole conversation again at each turn. */
export async function chatModelOf(served: ServedModel): Promise<ChatModel> {
  const history = new SentHistory();
  let partial: PartialRequest;
  const model = await languageModelOf(served, (body) => partial.complete(body));

  async function attempt(
    { system, steps, tools, signal, onText }: TurnRequest,
    pictures?: Pictures,
  ): Promise<AssistantStep> {
    const stop = new AbortController();
    const follow = (): void => stop.abort(signal.reason);
    signal.addEventListener('abort', follow);
    const silence = setTimeout(() => stop.abort(new BrokenStream(`nothing came for ${silenceMs / 1000} s`)), silenceMs);
    try {
      partial = history.requestFor(steps, tools);
      const prompt = toMessages(system, partial.steps, pictures);
      const { stream } = await model.doStream({ prompt, tools: partial.tools, abortSignal: stop.signal });
      return await readReply(stream, (text) => {
        silence.refresh();
        if (text) onText?.(text);
      });
    } catch (error) {
      throw stop.signal.aborted ? stop.signal.reason : error;
    } finally {
      clearTimeout(silence);
      signal.removeEventListener('abort', follow);
    }
  }

  return async (request) => {
    let pictures = served.seesImages ? request.pictures : undefined;
    for (let attempts = 1; ; attempts++) {
      request.signal.throwIfAborted();
      try {
        return await attempt(request, pictures);
      } catch (error) {
        request.signal.throwIfAborted();
        if (pictures?.size && pictureRefusals.includes(Object(error).statusCode)) {
          pictures = undefined;
          continue;
        }
        const explained = await explainProviderError(error, served);
        const waitMs = retryAfter(error, attempts);
        if (waitMs === undefined) {
          throw overflowWording.test(messageOf(error)) ? new ContextOverflow(explained.message) : explained;
        }
        request.onRetry?.(explained.message, waitMs);
        await sleep(waitMs, undefined, { signal: request.signal });
      }
    }
  };
}

/** Nothing for a fault that would come again. */
function retryAfter(error: unknown, attempts: number): number | undefined {
  const { statusCode, responseHeaders: headers = {} } = Object(error);
  const isLasting =
    ownErrorIn(error) !== undefined || (statusCode >= 300 && statusCode < 500 && ![408, 429].includes(statusCode));
  if (isLasting || attempts === maxAttempts) return undefined;
  const asked = [Number(headers['retry-after-ms']), Number(headers['retry-after']) * 1000].find(Number.isFinite);
  return Math.min(asked ?? firstRetryMs * 2 ** (attempts - 1) * (0.75 + Math.random() / 2), longestRetryMs);
}
