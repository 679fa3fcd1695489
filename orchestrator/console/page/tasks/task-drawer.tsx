import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { StepView, TaskView } from '../../replies.js';
import { formatWhen } from '../format.js';
import { ActionButton } from '../parts/controls.js';
import { Dialog } from '../parts/dialog.js';
import { Badge, Notice, Rows, Section, type Tone } from '../parts/layout.js';
import { useAct, useLive, useWork } from '../session.js';
import { AttachScript, moments } from './attach-script.js';

const gateTones: Readonly<Record<string, Tone>> = { passed: 'good', rejected: 'bad', skipped: 'warn' };

export function TaskDrawer({ taskRef, onClose }: { taskRef: string; onClose(): void }): VNode {
  const { reply, error } = useLive('tasks.show', { ref: taskRef });
  const task = reply?.task;
  return (
    <Dialog isDrawer title={task ? `#${task.num} ${task.title}` : taskRef} onClose={onClose}>
      <Notice>{error}</Notice>
      {task && (
        <>
          <Status task={task} />
          <p class="prose">{task.description}</p>
          <Notice tone="warn">{task.pausedBecause}</Notice>
          <ol class="steps">
            {task.steps.map((step) => (
              <Step key={step.id} task={task} step={step} />
            ))}
          </ol>
          {task.outcomes?.length ? (
            <Section title="Outcomes">
              <ul class="checklist">
                {task.outcomes.map(({ id, text, met, evidence }) => (
                  <li key={id} data-status={met ? 'completed' : 'pending'} title={evidence}>
                    {text}
                  </li>
                ))}
              </ul>
            </Section>
          ) : null}
          <Section title="Notes">
            <Rows whenEmpty="None yet.">
              {reply.notes.toReversed().map(({ id, at, author, text }) => (
                <li key={id}>
                  <div class="grow">
                    <small class="muted">
                      {author.kind === 'user' ? 'You' : author.name} · {formatWhen(at)}
                    </small>
                    <p class="prose">{text}</p>
                  </div>
                </li>
              ))}
            </Rows>
          </Section>
        </>
      )}
    </Dialog>
  );
}

function Status({ task: { ref, status } }: { task: TaskView }): VNode {
  const act = useAct();
  const work = useWork();
  const setTo = (next: 'active' | 'paused' | 'canceled') => () =>
    work.run(() => act('tasks.status', { ref, status: next }));
  return (
    <>
      <div class="row">
        <span class="grow">
          <Badge tone={status === 'complete' ? 'good' : 'info'}>{status}</Badge>
        </span>
        {status === 'active' && <ActionButton action={setTo('paused')}>Pause</ActionButton>}
        {status === 'paused' && <ActionButton action={setTo('active')}>Resume</ActionButton>}
        {status !== 'complete' && status !== 'canceled' && (
          <ActionButton confirm="Cancel the task?" action={setTo('canceled')}>
            Cancel task
          </ActionButton>
        )}
      </div>
      <Notice>{work.error}</Notice>
    </>
  );
}

function Step({ task: { ref }, step }: { task: TaskView; step: StepView }): VNode {
  const { id: stepId, name, status, owner, description, gate, scripts } = step;
  const act = useAct();
  const work = useWork();
  const [isAttaching, setIsAttaching] = useState(false);
  return (
    <li class="stack tight" data-status={status}>
      <div class="row">
        <strong>{name}</strong>
        <span class="grow muted">{status === 'pending' ? status : `${status} · ${owner}`}</span>
        <ActionButton kind="chip" action={() => setIsAttaching(true)}>
          Attach script
        </ActionButton>
      </div>
      {description && <p class="muted">{description}</p>}
      {gate && (
        <div class="row">
          <Badge tone={gateTones[gate.result]}>gate {gate.result}</Badge>
          {gate.attempts > 0 && (
            <small class="muted">
              attempt {gate.attempts} of {gate.maxAttempts}
            </small>
          )}
          <small class="muted">{gate.checks.join(' · ')}</small>
        </div>
      )}
      <Notice tone="warn">{gate?.rejection}</Notice>
      <div class="row">
        {moments.flatMap(([moment, when]) =>
          scripts[moment].map((script, index) => (
            <ActionButton
              key={moment + index}
              kind="chip"
              confirm="Detach it?"
              action={() => work.run(() => act('tasks.detach', { ref, stepId, moment, name: script, index }))}
            >
              {when}: <code>{script}</code> ×
            </ActionButton>
          )),
        )}
      </div>
      <Notice>{work.error}</Notice>
      {isAttaching && <AttachScript taskRef={ref} step={step} onClose={() => setIsAttaching(false)} />}
    </li>
  );
}
