import type { VNode } from 'preact';
import type { HistoryList } from '../../replies.js';
import { formatDuration } from '../format.js';

const shownTools = 6;

/** Calls, refusals and time for the busiest tools. */
export function ToolChart({ list, onPick }: { list: HistoryList; onPick(tool: string): void }): VNode {
  const { totals, totalsOfNewest } = list;
  const shown = totals.slice(0, shownTools);
  const sum = (field: 'calls' | 'refusals' | 'timeMs'): number => totals.reduce((all, each) => all + each[field], 0);
  const mostCalls = Math.max(...shown.map(({ calls }) => calls));
  const mostTime = Math.max(1, ...shown.map(({ timeMs }) => timeMs));
  const share = (amount: number, whole: number): { width: string } => ({ width: `${(100 * amount) / whole}%` });
  return (
    <figure class="card chart" aria-label="Calls, refusals and time by tool">
      <figcaption>
        <p>
          <strong>{sum('calls').toLocaleString()}</strong> {sum('calls') === 1 ? 'call' : 'calls'}
        </p>
        <p>
          <strong>{sum('refusals').toLocaleString()}</strong> refused
        </p>
        <p>
          <strong>{formatDuration(sum('timeMs'))}</strong> in tools
        </p>
        {totalsOfNewest && <small>Of the newest {totalsOfNewest.toLocaleString()} records</small>}
      </figcaption>
      <div class="grow">
        <div class="bars legend muted">
          <span>Tool</span>
          <span>
            <i class="calls" /> Calls <i class="refusals" /> Refused <i class="errors" /> Failed
          </span>
          <span />
          <span>
            <i class="time" /> Time
          </span>
        </div>
        {shown.map(({ tool, calls, refusals, errors, timeMs }) => (
          <button
            key={tool}
            type="button"
            class="bars"
            title={`${refusals} refused, ${errors} failed. Show only ${tool}`}
            onClick={() => onPick(tool)}
          >
            <code>{tool}</code>
            <span class="bar">
              <i class="calls" style={share(calls - refusals - errors, mostCalls)} />
              <i class="refusals" style={share(refusals, mostCalls)} />
              <i class="errors" style={share(errors, mostCalls)} />
            </span>
            <span class="muted">{calls}</span>
            <span class="bar">
              <i class="time" style={share(timeMs, mostTime)} />
            </span>
            <span class="muted number">{formatDuration(timeMs)}</span>
          </button>
        ))}
      </div>
    </figure>
  );
}
