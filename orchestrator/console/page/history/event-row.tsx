import type { VNode } from 'preact';
import type { CallOutcome, HistoryEvent } from '../../../../sdk/context.js';
import { formatDuration, formatWhen } from '../format.js';
import { Badge, type Tone } from '../parts/layout.js';
import { linkTo } from '../route.js';

export const outcomes: Readonly<Record<CallOutcome, { label: string; tone: Tone }>> = {
  ok: { label: 'ok', tone: 'good' },
  error: { label: 'failed', tone: 'warn' },
  denied: { label: 'refused', tone: 'bad' },
  pending: { label: 'asked', tone: 'info' },
  unknown: { label: 'unfinished', tone: 'plain' },
};

export function Outcome({ outcome }: { outcome: CallOutcome }): VNode {
  return <Badge tone={outcomes[outcome].tone}>{outcomes[outcome].label}</Badge>;
}

export function EventRow({ event, href }: { event: HistoryEvent; href?: string }): VNode {
  return (
    <a class="event" data-item href={href ?? linkTo('history', 'call', event.id)}>
      <time class="muted" dateTime={event.at}>
        {formatWhen(event.at)}
      </time>
      <span>
        <Outcome outcome={event.outcome} />
      </span>
      <code>{event.tool}</code>
      <span class="muted">{gistOf(event)}</span>
      <span class="muted">{event.caller}</span>
      <span class="muted number">{event.durationMs === undefined ? '' : formatDuration(event.durationMs)}</span>
    </a>
  );
}

/** The first argument that is text mostly says what a call was about. */
export function gistOf({ arguments: args, summary, kind, outcome }: HistoryEvent): string {
  const first = Object.values(Object(args)).find((value) => typeof value === 'string');
  const isSummaryBetter = outcome === 'error' || kind === 'change.undone';
  return (isSummaryBetter ? summary : undefined) ?? first ?? summary ?? '';
}
