import type { VNode } from 'preact';
import { EventRow } from '../history/event-row.js';
import { Empty, PageHeader, Section } from '../parts/layout.js';
import type { PageProps } from '../shell.js';
import { WaitingCard } from './waiting-card.js';

export function ApprovalsPage({ overview: { waiting, answered } }: PageProps): VNode {
  return (
    <>
      <PageHeader title="Approvals" about="What agents in any project want to do, and what they ask you." />
      {waiting.length === 0 && (
        <div class="card">
          <Empty icon="approvals" title="Nothing is waiting for you">
            Leave this tab open. When a call needs your consent, it appears here and waits a moment, so one click lets
            the agent go on.
          </Empty>
        </div>
      )}
      {waiting.map((each, position) => (
        <WaitingCard key={each.id} waiting={each} position={position} />
      ))}
      {answered.length > 0 && (
        <Section title="Recently answered">
          <div class="card events">
            {answered.map((event) => (
              <EventRow key={event.id} event={event} />
            ))}
          </div>
        </Section>
      )}
    </>
  );
}
