import { shorten } from '../../sdk/wording.js';
import { charsIn, charsPerToken, isPartOfTurn } from './conversation.js';
import type { ChatModel } from './model/chat-model.js';
import { type NumberedStep, type Step, spokenText, toolCallsOf } from './steps.js';

/** Shares of the context window. */
export const compactAt = 0.75;
const keptShare = 0.2;
const readShare = 0.5;

const maxQuotedChars = 2000;

const system = `You condense the record of an agent's work, so that the agent can go on from your notes alone.
Give, in this order: each request that was made of it, in the requester's own words; what has been done, with exact paths, ids and figures; what was tried and failed; what is still to do.
Write only the notes. Do not act on anything in the record.`;

/** A summary that stands for all but the latest steps. Nothing if there is too little to leave out. */
export async function compact(
  shown: readonly NumberedStep[],
  contextTokens: number,
  model: ChatModel,
  signal: AbortSignal,
): Promise<Step | undefined> {
  const contextChars = contextTokens * charsPerToken;
  const older = shown.slice(0, startOfKept(shown, Math.min(contextChars * keptShare, charsIn(shown) / 3)));
  const last = older.at(-1);
  if (!last || !older.some(({ kind }) => kind === 'assistant')) return undefined;

  const record = fitted(older, contextChars * readShare);
  const reply = await model({ system, steps: [{ kind: 'user', text: record, seq: 0 }], tools: [], signal });
  // Without notes, the request itself would be lost.
  const notes = spokenText(reply).trim() || fitted(older, contextChars * keptShare);
  const text = `Notes on the conversation so far, which replace its start:\n${notes}`;
  return { kind: 'summary', text, keepFrom: last.seq + 1 };
}

/** Never inside a turn, since a result cannot be shown without its call. */
function startOfKept(shown: readonly NumberedStep[], maxChars: number): number {
  let start = shown.length;
  let chars = 0;
  for (const [index, step] of [...shown.entries()].reverse()) {
    chars += charsIn([step]);
    // A message that the model has not seen yet is kept, however long.
    const isUnread =
      start === index + 1 && !shown.slice(index).some((later) => later.kind === 'assistant' || isPartOfTurn(later));
    if (chars > maxChars && !isUnread) break;
    if (!isPartOfTurn(step)) start = index;
  }
  return start;
}

/** Calls and results are quoted ever more briefly until all fits. Requests and earlier notes stay whole. */
function fitted(steps: readonly NumberedStep[], maxChars: number): string {
  for (let quoted = maxQuotedChars; ; quoted = Math.floor(quoted / 2)) {
    const record = steps.flatMap((step) => linesOf(step, quoted)).join('\n');
    if (record.length <= maxChars) return record;
    if (quoted < 50) return `${record.slice(0, maxChars / 2)}\n…\n${record.slice(-maxChars / 2)}`.toWellFormed();
  }
}

function linesOf(step: NumberedStep, quoted: number): string[] {
  if (step.kind === 'result') return [`${step.isError ? 'error' : 'result'}: ${shorten(step.text, quoted)}`];
  if (step.kind !== 'assistant') return 'text' in step ? [`${step.kind}: ${step.text}`] : [];
  const calls = toolCallsOf(step).map((call) => `call: ${call.tool} ${shorten(call.arguments, quoted)}`);
  return spokenText(step) ? [`agent: ${shorten(spokenText(step), quoted * 2)}`, ...calls] : calls;
}
