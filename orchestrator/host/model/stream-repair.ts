import { text as textOf } from 'node:stream/consumers';
import type { Answer } from '../net/configured-request.js';

/** The fields of OpenAI's format that servers depart from. */
interface Choice {
  message?: Delta;
  delta?: Delta;
  finish_reason?: string | null;
}

interface Delta {
  tool_calls?: { index?: number; function?: { arguments?: unknown } }[] | null;
}

const done = /^data:\s*\[DONE\]/;
const namesFinish = /"finish_reason"\s*:\s*"/;
const objectArguments = /"arguments"\s*:\s*\{/;
const finish = eventOf({ choices: [{ index: 0, delta: {}, finish_reason: 'stop' }] });

/**
 * The answer to a streamed chat request, as OpenAI would have sent it. Some servers ignore `stream`, some send a
 * call's arguments as an object, and some end with `[DONE]` and no finish reason.
 */
export async function* repairedStream(answer: Answer): AsyncIterable<Uint8Array> {
  const texts = isWhole(answer) ? [asEvents(await textOf(answer.body))] : answer.body.setEncoding('utf8');
  const repaired = lineRepairer();
  let rest = '';
  for await (const text of texts) {
    const lines: string[] = text.split('\n');
    lines[0] = rest + lines[0];
    rest = lines.pop() ?? '';
    yield Buffer.from(lines.map((line) => `${repaired(line)}\n`).join(''));
  }
  if (rest) yield Buffer.from(done.test(rest) ? `${repaired(rest)}\n\n` : rest);
}

export function isWhole({ headers }: Answer): boolean {
  return headers['content-type']?.includes('application/json') ?? false;
}

function asEvents(text: string): string {
  const reply = parsed(text);
  if (!reply) return text;
  const choices = reply.choices?.map(({ message, ...choice }) => ({ ...choice, delta: repairedDelta(message) }));
  return `${eventOf({ ...reply, choices })}data: [DONE]\n\n`;
}

/** For the lines of one stream, in their order. */
function lineRepairer(): (line: string) => string {
  let hasFinished = false;
  return (line) => {
    hasFinished ||= namesFinish.test(line);
    if (done.test(line) && !hasFinished) return finish + line;
    const chunk = objectArguments.test(line) ? parsed(line.replace(/^data:/, '')) : undefined;
    if (!chunk) return line;
    const choices = chunk.choices?.map((choice) => ({ ...choice, delta: repairedDelta(choice.delta) }));
    return `data: ${JSON.stringify({ ...chunk, choices })}`;
  };
}

function repairedDelta(delta: Delta = {}): Delta {
  const calls = delta.tool_calls?.map((call, index) => {
    const given = call.function?.arguments;
    const text = typeof given === 'object' && given !== null ? JSON.stringify(given) : given;
    return { index, ...call, function: { ...call.function, arguments: text } };
  });
  return { ...delta, tool_calls: calls };
}

export function parsed<Reply = { choices?: Choice[] }>(text: string): Reply | undefined {
  try {
    return Object(JSON.parse(text));
  } catch {
    return undefined;
  }
}

export function eventOf(chunk: object): string {
  return `data: ${JSON.stringify(chunk)}\n\n`;
}
