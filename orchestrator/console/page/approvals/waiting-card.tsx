import type { VNode } from 'preact';
import { useLayoutEffect, useRef, useState } from 'preact/hooks';
import type { Waiting } from '../../replies.js';
import type { Sent } from '../../requests.js';
import { formatWhen } from '../format.js';
import { plainKey } from '../keys.js';
import { Badge, Notice } from '../parts/layout.js';
import { Preview } from '../parts/preview.js';
import { useAct, useWork } from '../session.js';
import { QuestionForm } from './question-form.js';

export type Answer = Sent<'approvals.answer'>['answer'];

/** A card that has just appeared or moved must not take a click that was meant for another. */
const settleMs = 400;

export function WaitingCard({ waiting, position }: { waiting: Waiting; position: number }): VNode {
  const { id, caller, tool, project, reasons, preview, grants, question, createdAt } = waiting;
  const act = useAct();
  const work = useWork();
  const [isRefusing, setIsRefusing] = useState(false);
  const [isSettled, setIsSettled] = useState(false);
  useLayoutEffect(() => {
    setIsSettled(false);
    const timer = setTimeout(() => setIsSettled(true), settleMs);
    return () => clearTimeout(timer);
  }, [position]);

  const answer = (given: Answer): void => {
    if (isSettled) work.run(() => act('approvals.answer', { id, answer: given }));
  };
  const onKey = (event: KeyboardEvent): void => {
    const key = question || event.repeat ? undefined : plainKey(event);
    if (key === 'y') answer({ decision: 'once' });
    if (key === 'a' && grants.length > 0) answer({ decision: 'always' });
    if (key !== 'n') return;
    event.preventDefault();
    setIsRefusing(true);
  };

  return (
    <article class="card waiting stack" data-item tabIndex={-1} aria-label={`${caller}: ${tool}`} onKeyDown={onKey}>
      <header class="heading">
        <h2>
          {caller} <span class="muted">{question ? 'asks' : 'wants to run'}</span> {!question && <code>{tool}</code>}
        </h2>
        <div class="row muted">
          <Badge>{project}</Badge> {formatWhen(createdAt)}
        </div>
      </header>
      {question ? <p class="question">{preview}</p> : <Preview text={preview} />}
      {reasons.length > 0 && <p class="muted">Asked because: {reasons.join('; ')}.</p>}
      <Notice>{work.error}</Notice>
      {isRefusing ? (
        <RefusalForm onAnswer={answer} onCancel={() => setIsRefusing(false)} />
      ) : question ? (
        <QuestionForm question={question} onAnswer={answer} onDecline={() => setIsRefusing(true)} />
      ) : (
        <div class="row">
          <button type="button" class="primary" aria-disabled={!isSettled} onClick={() => answer({ decision: 'once' })}>
            Allow once <kbd>y</kbd>
          </button>
          {grants.length > 0 && (
            <button type="button" aria-disabled={!isSettled} onClick={() => answer({ decision: 'always' })}>
              Always <kbd>a</kbd>
            </button>
          )}
          <button type="button" onClick={() => setIsRefusing(true)}>
            Refuse… <kbd>n</kbd>
          </button>
          <small class="grow muted">
            {grants.length > 0 ? `Always grants: ${grants.join(', ')}.` : 'This one asks each time.'}
          </small>
        </div>
      )}
    </article>
  );
}

function RefusalForm({ onAnswer, onCancel }: { onAnswer(answer: Answer): void; onCancel(): void }): VNode {
  const field = useRef<HTMLInputElement>(null);
  useLayoutEffect(() => field.current?.focus(), []);
  const submit = (event: Event): void => {
    event.preventDefault();
    onAnswer({ decision: 'refuse', reason: field.current?.value.trim() || undefined });
  };
  return (
    <form class="row" onSubmit={submit}>
      <input ref={field} class="grow" aria-label="Reason" placeholder="Tell the agent why, or what to do instead" />
      <button type="submit" class="danger">
        Refuse
      </button>
      <button type="button" onClick={onCancel}>
        Back
      </button>
    </form>
  );
}
