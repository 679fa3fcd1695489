import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { ListedScript, ScriptScope } from '../../../../sdk/scripts.js';
import { Search } from '../parts/controls.js';
import { Badge, Empty, Notice, PageHeader } from '../parts/layout.js';
import { linkTo } from '../route.js';
import { useLive } from '../session.js';
import type { PageProps } from '../shell.js';
import { NewScript } from './new-script.js';
import { RunPanel } from './run-panel.js';
import { Workbench } from './workbench.js';

const shelves: readonly (readonly [ScriptScope, string])[] = [
  ['project', 'This project'],
  ['user', 'All projects'],
  ['standard', 'Standard'],
];

export function ScriptsPage({ route: [scope, name] }: PageProps): VNode {
  const { reply, error } = useLive('scripts.list', {});
  const [isCreating, setIsCreating] = useState(false);
  const scripts = reply?.scripts ?? [];
  const open = scripts.find((script) => script.scope === scope && script.name === name);
  return (
    <>
      <PageHeader title="Scripts" about="Small TypeScript automations. They run in the sandbox, under your rules.">
        <button type="button" class="primary" onClick={() => setIsCreating(true)}>
          New script
        </button>
      </PageHeader>
      <Notice>{error}</Notice>
      <div class="scripts">
        <ScriptList scripts={scripts} open={open} />
        {open ? (
          <OpenScript key={`${scope}/${name}`} script={open} />
        ) : (
          <div class="card">
            <Empty icon="scripts" title="Pick a script, or make one">
              A script can read hundreds of files and return only the answer, or decide whether a step of a task may
              finish. Start from a template, or describe it and let a model write the draft.
            </Empty>
          </div>
        )}
      </div>
      {isCreating && <NewScript canDraft={reply?.canDraft ?? false} onClose={() => setIsCreating(false)} />}
    </>
  );
}

function ScriptList({ scripts, open }: { scripts: readonly ListedScript[]; open?: ListedScript }): VNode {
  const [search, setSearch] = useState('');
  const found = scripts.filter(({ name, meta }) =>
    `${name} ${meta?.description}`.toLowerCase().includes(search.toLowerCase()),
  );
  return (
    <nav class="shelf" aria-label="Scripts">
      <Search label="Search" value={search} onChange={setSearch} />
      {shelves.map(([scope, title]) => {
        const own = found.filter((script) => script.scope === scope);
        return own.length === 0 ? null : (
          <div key={scope}>
            <h3>{title}</h3>
            {own.map((script) => (
              <a
                key={script.name}
                data-item
                href={linkTo('scripts', scope, script.name)}
                title={script.meta?.description}
                aria-current={script === open ? 'page' : undefined}
              >
                <span class="clipped">{script.name}</span>
                {script.problem && <Badge tone="bad">broken</Badge>}
              </a>
            ))}
          </div>
        );
      })}
    </nav>
  );
}

function OpenScript({ script }: { script: ListedScript }): VNode {
  const { name, scope, meta } = script;
  const heading = (
    <div class="grow stack tight">
      <div class="row">
        <h2>{name}</h2>
        {meta && <Badge tone="info">{meta.kind ?? 'action'}</Badge>}
        {meta?.requires?.map((capability) => (
          <Badge key={capability}>{capability}</Badge>
        ))}
      </div>
      <p class="muted">{meta?.description}</p>
    </div>
  );
  if (scope !== 'standard') return <Workbench script={{ ...script, scope }} heading={heading} />;
  return (
    <div class="stack">
      {heading}
      <RunPanel script={script} />
    </div>
  );
}
