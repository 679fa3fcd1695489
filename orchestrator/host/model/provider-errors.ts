import { messageOf, ToolError } from '../../../sdk/errors.js';
import { shorten } from '../../../sdk/wording.js';
import type { ServedModel } from './model-choice.js';

/** Turns what the `ai` library throws into a message with the cause and the fix. */
export async function explainProviderError(thrown: unknown, model: ServedModel): Promise<ToolError> {
  const { APICallError, RetryError } = await import('ai');
  const [error, attempts] = RetryError.isInstance(thrown) ? [thrown.lastError, thrown.errors.length] : [thrown, 1];
  const own = ownErrorIn(error);
  if (own) return own;
  const failed = `${model.name} failed${attempts > 1 ? ` ${attempts} times` : ''}`;
  const status = APICallError.isInstance(error) ? error.statusCode : undefined;
  const detail = shorten(messageOf(error).replace(/\s+/g, ' ').replace(/\.$/, ''), 300);
  if (status === undefined) return new ToolError(`${failed}: ${detail}.`);
  return new ToolError(`${failed} with HTTP ${status}: ${detail}. ${fixFor(status, model)}`.trimEnd());
}

/** The library wraps what fails while it reads a body. */
export function ownErrorIn(error: unknown): ToolError | undefined {
  return [error, Object(error).cause].find((candidate) => candidate instanceof ToolError);
}

export function fixFor(status: number, { provider, id }: ServedModel): string {
  const setting = `providers.${provider.name}`;
  if (status < 300) return `That is no ${provider.type} answer; check ${setting}.type and ${setting}.baseUrl.`;
  if (status === 401 || status === 403) return `${provider.apiKey ? 'Check' : 'Set'} ${setting}.apiKey.`;
  if (status === 404) return `Check that the provider has ${id}, and ${setting}.baseUrl, which usually ends in /v1.`;
  return status === 429 || status >= 500 ? 'Try again later.' : '';
}
