import type { VNode } from 'preact';
import type { Checklist, TaskView } from '../../replies.js';
import { formatWhen } from '../format.js';
import { Badge, Empty, Notice, PageHeader, Section } from '../parts/layout.js';
import { goTo, linkTo } from '../route.js';
import { useLive } from '../session.js';
import type { PageProps } from '../shell.js';
import { TaskDrawer } from './task-drawer.js';

const columns: readonly { title: string; statuses: readonly TaskView['status'][] }[] = [
  { title: 'Draft', statuses: ['draft'] },
  { title: 'Active', statuses: ['active'] },
  { title: 'Paused', statuses: ['paused'] },
  { title: 'Done', statuses: ['complete', 'canceled'] },
];

export function TasksPage({ route: [ref] }: PageProps): VNode {
  const { reply, error } = useLive('tasks.board', {});
  return (
    <>
      <PageHeader title="Tasks" about="Work in steps, with gates that hold a step until it is right." />
      <Notice>{error}</Notice>
      {reply?.tasks.length === 0 && (
        <div class="card">
          <Empty icon="tasks" title="No tasks in this project yet">
            Ask your agent to plan some work with <code>create_task</code>, or to start a craftbook. Its steps, gate
            results and checklists then appear here as it goes.
          </Empty>
        </div>
      )}
      {reply && reply.tasks.length > 0 && <Board tasks={reply.tasks} />}
      {reply?.isCut && <p class="muted">A long column shows only the tasks that changed last.</p>}
      {reply && reply.lists.length > 0 && (
        <Section title="Checklists" about="What each agent has noted with todowrite.">
          <div class="checklists">
            {reply.lists.map((list) => (
              <ChecklistCard key={list.owner} list={list} />
            ))}
          </div>
        </Section>
      )}
      {ref && <TaskDrawer key={ref} taskRef={ref} onClose={() => goTo('tasks')} />}
    </>
  );
}

function Board({ tasks }: { tasks: readonly TaskView[] }): VNode {
  return (
    <div class="board">
      {columns.map(({ title, statuses }) => {
        const own = tasks.filter(({ status }) => statuses.includes(status));
        return (
          <section key={title} aria-label={title}>
            <h3>
              {title} <span class="muted">{own.length}</span>
            </h3>
            {own.map((task) => (
              <TaskCard key={task.ref} task={task} />
            ))}
          </section>
        );
      })}
    </div>
  );
}

function TaskCard({ task: { ref, num, title, status, steps } }: { task: TaskView }): VNode {
  const active = steps.find(({ isActive }) => isActive);
  const done = steps.filter((step) => step.status === 'complete').length;
  return (
    <a class="card task stack tight" data-item href={linkTo('tasks', ref)}>
      <strong>
        <span class="muted">#{num}</span> {title}
      </strong>
      <span class="progress">
        {steps.map(({ id, name, status: stepStatus, gate }) => (
          <i key={id} title={name} class={gate?.result === 'rejected' ? 'rejected' : stepStatus} />
        ))}
      </span>
      <small class="muted">
        {done} of {steps.length} done{active && ` · ${active.name}`}
      </small>
      <span class="row">
        {active && <Badge>{active.owner}</Badge>}
        {active?.gate?.result === 'rejected' && <Badge tone="bad">gate rejected</Badge>}
        {status === 'canceled' && <Badge>canceled</Badge>}
      </span>
    </a>
  );
}

function ChecklistCard({ list: { owner, updatedAt, items } }: { list: Checklist }): VNode {
  return (
    <div class="card padded stack tight">
      <div class="heading">
        <strong>{owner}</strong>
        <small class="muted">{formatWhen(updatedAt)}</small>
      </div>
      <ul class="checklist">
        {items.map(({ content, status }, index) => (
          <li key={index} data-status={status} title={status.replace('_', ' ')}>
            {content}
          </li>
        ))}
      </ul>
    </div>
  );
}
