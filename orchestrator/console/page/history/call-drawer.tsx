import type { VNode } from 'preact';
import { formatDuration, formatJson } from '../format.js';
import { Dialog } from '../parts/dialog.js';
import { Facts, Notice, TextBlock } from '../parts/layout.js';
import { linkTo } from '../route.js';
import { useLive } from '../session.js';
import { Changes } from './changes.js';
import { Outcome } from './event-row.js';

export function CallDrawer({ id, onClose }: { id: string; onClose(): void }): VNode {
  const { reply, error } = useLive('history.call', { id });
  const event = reply?.event;
  return (
    <Dialog isDrawer title={event?.tool ?? 'Call'} onClose={onClose}>
      <Notice>{error}</Notice>
      {event && (
        <>
          <Facts
            facts={{
              Outcome: <Outcome outcome={event.outcome} />,
              Summary: event.summary,
              Caller: event.caller,
              Project: event.project,
              When: new Date(event.at).toLocaleString(),
              Took: event.durationMs !== undefined && formatDuration(event.durationMs),
              Run: event.run && <a href={linkTo('history', 'run', event.run)}>{event.run}</a>,
              Id: event.id,
              Approval: event.approval,
            }}
          />
          <Notice tone="warn">
            {event.irreversible && 'It ran a command, acted outward or called a third party. That has no undo.'}
          </Notice>
          {reply.changes && <Changes changes={reply.changes} owner="call" id={id} />}
          <TextBlock title="Arguments, abridged" text={formatJson(event.arguments)} />
          <TextBlock title="Paths" text={event.paths?.join('\n')} />
        </>
      )}
    </Dialog>
  );
}
