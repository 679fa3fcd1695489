import type { VNode } from 'preact';
import type { HistoryEvent } from '../../../../sdk/context.js';
import { count } from '../../../../sdk/wording.js';
import { formatDuration } from '../format.js';
import { Notice, PageHeader } from '../parts/layout.js';
import { goTo, linkTo } from '../route.js';
import { useLive } from '../session.js';
import { CallDrawer } from './call-drawer.js';
import { Changes } from './changes.js';
import { gistOf, Outcome } from './event-row.js';

export function RunView({ id, openCall }: { id: string; openCall?: string }): VNode {
  const { reply, error } = useLive('history.run', { id });
  const events = reply?.events ?? [];
  const [first] = events;
  const about =
    first && `${count(events.length, 'call')} by ${first.caller}, from ${new Date(first.at).toLocaleString()}`;
  return (
    <>
      <PageHeader title={id} about={about}>
        <a href={linkTo('history')}>All history</a>
      </PageHeader>
      <Notice>{error}</Notice>
      <Notice tone="info">{reply?.isCut && 'These are the newest calls of a longer run.'}</Notice>
      {first && (
        <div class="card tree">
          <Branch run={id} callsUnder={groupByParent(events)} />
        </div>
      )}
      {reply?.changes && <Changes changes={reply.changes} owner="run" id={id} />}
      {openCall && <CallDrawer key={openCall} id={openCall} onClose={() => goTo('history', 'run', id)} />}
    </>
  );
}

type CallsByParent = Map<string | undefined, HistoryEvent[]>;

/** A call whose parent is not among these is a root. */
function groupByParent(events: readonly HistoryEvent[]): CallsByParent {
  const ids = new Set<string | undefined>(events.map(({ id }) => id));
  const groups: CallsByParent = new Map();
  for (const event of events) {
    const parent = ids.has(event.parent) ? event.parent : undefined;
    const siblings = groups.get(parent) ?? [];
    siblings.push(event);
    groups.set(parent, siblings);
  }
  return groups;
}

function Branch({ run, parent, callsUnder }: { run: string; parent?: string; callsUnder: CallsByParent }): VNode {
  return (
    <ul>
      {callsUnder.get(parent)?.map((event) => (
        <li key={event.id}>
          <a data-item href={linkTo('history', 'run', run, event.id)}>
            <Outcome outcome={event.outcome} />
            <code>{event.tool}</code>
            <span class="grow muted">{gistOf(event)}</span>
            <span class="muted">{event.caller}</span>
            <span class="muted number">{event.durationMs !== undefined && formatDuration(event.durationMs)}</span>
          </a>
          {callsUnder.has(event.id) && <Branch run={run} parent={event.id} callsUnder={callsUnder} />}
        </li>
      ))}
    </ul>
  );
}
