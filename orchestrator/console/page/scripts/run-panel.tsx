import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ListedScript } from '../../../../sdk/scripts.js';
import { formatDuration, formatJson, formatWhen } from '../format.js';
import { Select } from '../parts/controls.js';
import { Badge, Notice, Rows, TextBlock } from '../parts/layout.js';
import { linkTo } from '../route.js';
import { useAsk, useLive, useWork } from '../session.js';
import { InputFields, type Typed, toInput } from './input-fields.js';

const shownCalls = 200;

export function RunPanel({ script, saveFirst }: { script: ListedScript; saveFirst?(): Promise<void> }): VNode {
  const { name, scope, meta } = script;
  const [ask, work] = [useAsk(), useWork()];
  const { reply: runs = [] } = useLive('scripts.runs', { name });
  const [typed, setTyped] = useState<Typed>({});
  const [picked, setPicked] = useState<string>();
  const inputs = meta?.inputs ?? {};
  const shown = picked ?? runs[0]?.id;
  const run = (event: Event): void => {
    event.preventDefault();
    work.run(async (signal) => {
      setPicked(undefined);
      await saveFirst?.();
      setPicked((await ask('scripts.run', { name, scope, input: toInput(inputs, typed) }, signal)).id);
    });
  };
  const earlier = runs.map(({ id, startedAt, status }) => [id, `${formatWhen(startedAt)} · ${status}`] as const);
  return (
    <div class="run">
      <form class="card padded stack" onSubmit={run}>
        <h3>Run</h3>
        <InputFields inputs={inputs} typed={typed} onChange={setTyped} />
        <Notice>{work.error}</Notice>
        <div class="row">
          <button type="submit" class="primary" aria-busy={work.isBusy}>
            {saveFirst ? 'Save and run' : 'Run'}
          </button>
          {work.isBusy && (
            <button type="button" onClick={work.stop}>
              Stop
            </button>
          )}
        </div>
      </form>
      <section class="card padded stack" aria-label="Trace">
        <div class="heading">
          <h3>Trace</h3>
          {shown && <Select isBare label="Which run" value={shown} options={earlier} onChange={setPicked} />}
        </div>
        {shown ? (
          <Trace key={shown} id={shown} />
        ) : (
          <p class="muted">Run it, and its output, logs and calls appear here.</p>
        )}
      </section>
    </div>
  );
}

function Trace({ id }: { id: string }): VNode {
  const { reply: run, error } = useLive('scripts.trace', { id });
  if (!run) return <Notice>{error}</Notice>;
  const { status, startedAt, finishedAt, trigger, calls, callsLeftOut = 0 } = run;
  const unshown = Math.max(0, calls.length - shownCalls) + callsLeftOut;
  return (
    <>
      <div class="row muted">
        <Badge tone={({ ok: 'good', error: 'bad', running: 'info' } as const)[status]}>{status}</Badge>
        <span class="grow">
          {trigger.kind}
          {finishedAt && ` · ${formatDuration(Date.parse(finishedAt) - Date.parse(startedAt))}`}
        </span>
        {calls.length > 0 && <a href={linkTo('history', 'run', run.undoRun)}>Changes and undo</a>}
      </div>
      <Notice>{run.error}</Notice>
      <TextBlock title="Output" text={formatJson(run.output)} />
      <TextBlock title="Logs" text={run.logs} />
      <Rows whenEmpty="It made no calls.">
        {calls.slice(0, shownCalls).map(({ kind, argsSummary, outputSummary, error: failure, durationMs }, index) => (
          <li key={index} title={outputSummary}>
            <code>{kind}</code>
            <span class="grow muted">{failure ? `${argsSummary}: ${failure}` : argsSummary}</span>
            {failure && <Badge tone="bad">failed</Badge>}
            <span class="muted">{formatDuration(durationMs)}</span>
          </li>
        ))}
      </Rows>
      {unshown > 0 && <p class="muted">{unshown} more calls are in the history.</p>}
      <TextBlock title="Inputs" text={Object.keys(run.inputs).length > 0 ? formatJson(run.inputs) : undefined} />
    </>
  );
}
