import { shorten } from '../../../sdk/wording.js';
import type { NumberedStep } from '../steps.js';

const maxCallChars = 1500;
const maxEarlierChars = 100_000;

const arrangement = `Gezel has started you, and its MCP server holds your tools. They work on the workspace named below, whatever your own working folder is.`;

/**
 * A harness starts afresh each time, so it is told the conversation so far. That way the stored transcript stays the
 * only one, and a checkpoint rewinds a harness like any other agent.
 */
export function promptOf(system: string, steps: readonly NumberedStep[]): string {
  const firstNew = steps.findLastIndex(({ kind }) => kind === 'assistant' || kind === 'result') + 1;
  const earlier = withinRoom(steps.slice(0, firstNew).flatMap(describe));
  return [
    arrangement,
    system,
    ...(earlier.length > 0 ? ['# The conversation so far', ...earlier] : []),
    '# New for you',
    ...steps.slice(firstNew).flatMap(describe),
  ].join('\n\n');
}

function describe(step: NumberedStep): string[] {
  switch (step.kind) {
    case 'user':
    case 'notice':
    case 'summary':
      return [`[${step.kind}] ${step.text}`];
    case 'assistant':
      return step.parts.map((part) =>
        part.type === 'tool-call'
          ? `[you called] ${part.tool} ${shorten(part.arguments, maxCallChars)}`
          : `[you] ${part.text}`,
      );
    case 'result':
      return [`[${step.isError ? 'error' : 'result'}] ${shorten(step.text, maxCallChars)}`];
    default:
      return [];
  }
}

/** The first request, and as much of the end as fits. */
function withinRoom(entries: readonly string[]): readonly string[] {
  let room = maxEarlierChars;
  const lastDropped = entries.findLastIndex((entry) => {
    room -= entry.length;
    return room < 0;
  });
  if (lastDropped < 1) return entries;
  return [...entries.slice(0, 1), `[${lastDropped} steps are left out.]`, ...entries.slice(lastDropped + 1)];
}
