import type { LanguageModelV3Message, LanguageModelV3ToolResultPart } from '@ai-sdk/provider';
import { isRecord } from '../../pipeline/arguments.js';
import { type AssistantStep, type NumberedStep, type ToolCallPart, toolCallsOf } from '../steps.js';

/** Anthropic then reads all that came before from its cache. Other providers ignore it. */
const cacheUpToHere = { anthropic: { cacheControl: { type: 'ephemeral' } } };

/** A stored step never changes, so it is translated once. */
const translated = new WeakMap<AssistantStep, LanguageModelV3Message>();

/** A conversation as a provider takes it. */
export function toMessages(system: string, steps: readonly NumberedStep[]): LanguageModelV3Message[] {
  const messages: LanguageModelV3Message[] = [{ role: 'system', content: system, providerOptions: cacheUpToHere }];
  let calls: ToolCallPart[] = [];
  let results: LanguageModelV3ToolResultPart[] = [];
  for (const step of steps) {
    if (step.kind === 'assistant') {
      [calls, results] = [toolCallsOf(step), []];
      messages.push(assistantMessage(step));
      if (calls.length > 0) messages.push({ role: 'tool', content: results });
    } else if (step.kind === 'result') {
      const { id = '', tool = '' } = calls[step.index] ?? {};
      const output = { type: step.isError ? 'error-text' : 'text', value: step.text || '(no output)' } as const;
      results[step.index] = { type: 'tool-result', toolCallId: id, toolName: tool, output };
    } else if ('text' in step) {
      const text = step.kind === 'user' ? step.text : `[${step.kind}] ${step.text}`;
      const previous = messages.at(-1);
      // Some chat templates refuse two user messages in a row.
      if (previous?.role === 'user') messages[messages.length - 1] = userMessage(`${textOf(previous)}\n\n${text}`);
      else messages.push(userMessage(text));
    }
  }
  const last = messages.pop();
  return last ? [...messages, { ...last, providerOptions: cacheUpToHere }] : messages;
}

/** Nothing for text that is no JSON object. Models leave the arguments of a tool that takes none empty. */
export function parseCallArguments(text: string): Record<string, unknown> | undefined {
  try {
    const value: unknown = JSON.parse(text.trim() || '{}');
    return isRecord(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

function userMessage(text: string): LanguageModelV3Message {
  return { role: 'user', content: [{ type: 'text', text }] };
}

function textOf({ content }: Extract<LanguageModelV3Message, { role: 'user' }>): string {
  return content.map((part) => (part.type === 'text' ? part.text : '')).join('');
}

function assistantMessage(step: AssistantStep): LanguageModelV3Message {
  const known = translated.get(step);
  if (known) return known;
  const content = step.parts.map(({ providerData: providerOptions, ...part }) => {
    if (part.type !== 'tool-call') return { ...part, providerOptions };
    // A provider refuses a conversation that holds arguments which it cannot parse.
    const input = parseCallArguments(part.arguments) ?? {};
    return { type: part.type, toolCallId: part.id, toolName: part.tool, input, providerOptions };
  });
  const message: LanguageModelV3Message = {
    role: 'assistant',
    content: content.length > 0 ? content : [{ type: 'text', text: '(no answer)' }],
  };
  translated.set(step, message);
  return message;
}
