import type { VNode } from 'preact';
import { useEffect, useState } from 'preact/hooks';
import { count } from '../../../../sdk/wording.js';
import type { Replies } from '../../replies.js';
import type { Sent } from '../../requests.js';
import { Search, Select } from '../parts/controls.js';
import { Empty, Notice, PageHeader } from '../parts/layout.js';
import { goTo } from '../route.js';
import { useAsk, useLive, useWork } from '../session.js';
import type { PageProps } from '../shell.js';
import { CallDrawer } from './call-drawer.js';
import { EventRow, outcomes } from './event-row.js';
import { RunView } from './run-view.js';
import { ToolChart } from './tool-chart.js';

type Filter = Sent<'history.list'>;

const pageSize = 100;
const periods = [
  ['', 'Any time'],
  ['1', 'Last hour'],
  ['24', 'Last day'],
  ['168', 'Last week'],
] as const;
const outcomeOptions = (['ok', 'error', 'denied', 'pending', 'unknown'] as const).map(
  (outcome) => [outcome, outcomes[outcome].label] as const,
);

export function HistoryPage({ route: [view, id, callInRun] }: PageProps): VNode {
  const [filter, setFilter] = useState<Filter>({});
  if (view === 'run' && id) return <RunView key={id} id={id} openCall={callInRun} />;
  return (
    <>
      <PageHeader title="History" about="Every call, refusals included, and everything that you decided.">
        <ChainStatus />
      </PageHeader>
      <EventList filter={filter} onFilter={(change) => setFilter({ ...filter, limit: pageSize, ...change })} />
      {view === 'call' && id && <CallDrawer key={id} id={id} onClose={() => goTo('history')} />}
    </>
  );
}

function EventList({ filter, onFilter }: { filter: Filter; onFilter(change: Filter): void }): VNode {
  const { reply, error } = useLive('history.list', filter);
  const { text, caller, outcome, hours, tool, allProjects, limit = pageSize } = filter;
  const callers = new Set([...(reply?.callers ?? []), ...(caller ? [caller] : [])]);
  return (
    <>
      <div class="row">
        <Search
          label="Search tools, paths and arguments"
          value={text ?? ''}
          onChange={(value) => onFilter({ text: value || undefined })}
        />
        {tool && (
          <button type="button" aria-label={`Stop showing only ${tool}`} onClick={() => onFilter({ tool: undefined })}>
            <code>{tool}</code> ×
          </button>
        )}
        <Select
          isBare
          label="Outcome"
          value={outcome ?? ''}
          options={[['', 'Any outcome'], ...outcomeOptions]}
          onChange={(value) => onFilter({ outcome: value || undefined })}
        />
        <Select
          isBare
          label="Caller"
          value={caller ?? ''}
          options={[['', 'Any caller'], ...callers]}
          onChange={(value) => onFilter({ caller: value || undefined })}
        />
        <Select<string>
          isBare
          label="Period"
          value={String(hours ?? '')}
          options={periods}
          onChange={(value) => onFilter({ hours: Number(value) || undefined })}
        />
        <Select
          isBare
          label="Projects"
          value={allProjects ? 'All projects' : 'This project'}
          options={['This project', 'All projects']}
          onChange={(value) => onFilter({ allProjects: value === 'All projects' })}
        />
      </div>
      <Notice>{error}</Notice>
      {reply && reply.totals.length > 0 && <ToolChart list={reply} onPick={(picked) => onFilter({ tool: picked })} />}
      {reply && (
        <div class="card events">
          {reply.events.map((event) => (
            <EventRow key={event.id} event={event} />
          ))}
          {reply.events.length > 0 ? null : (text ?? caller ?? outcome ?? hours ?? tool) ? (
            <Empty icon="history" title="Nothing matches">
              Try fewer filters, or all projects.
            </Empty>
          ) : (
            <Empty icon="history" title="No calls in this project yet">
              Connect a client with <code>gezel connect claude-code</code>, and its calls appear here as they happen.
            </Empty>
          )}
        </div>
      )}
      {reply?.hasMore && (
        <button type="button" onClick={() => onFilter({ limit: limit + pageSize })}>
          Show more
        </button>
      )}
    </>
  );
}

function ChainStatus(): VNode {
  const ask = useAsk();
  const work = useWork();
  const [status, setStatus] = useState<Replies['history.verify']>();
  const verify = (): Promise<void> => work.run(async (signal) => setStatus(await ask('history.verify', {}, signal)));
  useEffect(() => {
    verify();
    return work.stop;
  }, []);
  if (work.error) return <Notice>{work.error}</Notice>;
  if (!status) return <span class="muted">Checking the chain…</span>;
  if (!status.ok) return <Notice>The audit chain is broken: {status.problem}.</Notice>;
  return (
    <button
      type="button"
      class="chain"
      title={`Check again. Head: ${status.head}`}
      aria-busy={work.isBusy}
      onClick={verify}
    >
      <span class="live">Chain whole</span> <span class="muted">{count(status.records, 'record')}</span>
    </button>
  );
}
