import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { count } from '../../../../sdk/wording.js';
import type { ToolsetView } from '../../replies.js';
import { Search, Select, Switch } from '../parts/controls.js';
import { Badge, Notice, PageHeader, Rows, Section } from '../parts/layout.js';
import { useAct, useLive } from '../session.js';
import { AddToolset } from './add-toolset.js';
import { ServerList } from './server-list.js';

const gezelPrefix = 'gezel:';

export function ToolsetsPage(): VNode {
  const act = useAct();
  const [picked, setPicked] = useState('default');
  const [search, setSearch] = useState('');
  const [show, setShow] = useState<'All' | 'Held' | 'Lacking something'>('All');
  const [isAdding, setIsAdding] = useState(false);
  const holder = picked.startsWith(gezelPrefix) ? { gezel: picked.slice(gezelPrefix.length) } : { role: picked };
  const { reply, error } = useLive('toolsets.list', holder);

  const holders = [
    ...(reply?.roles.map((role) => [role, `Role: ${role}`] as const) ?? []),
    ...(reply?.gezels.map(({ id, name, role }) => [gezelPrefix + id, `Gezel: ${name} (${role})`] as const) ?? []),
  ];
  const words = search.trim().toLowerCase();
  const isNarrowed = words !== '' || show === 'Lacking something';
  const shown = (reply?.toolsets ?? [])
    .map((toolset) => ({
      ...toolset,
      tools: toolset.tools
        .filter(({ name, description }) => `${toolset.id} ${name} ${description}`.toLowerCase().includes(words))
        .filter(({ lacks }) => lacks || show !== 'Lacking something'),
    }))
    .filter(({ tools, isHeld }) => (tools.length > 0 || !isNarrowed) && (isHeld || show !== 'Held'));

  return (
    <>
      <PageHeader title="Toolsets" about="Which tools each role and gezel holds, and your third-party servers.">
        <button type="button" class="primary" onClick={() => setIsAdding(true)}>
          Add toolset
        </button>
      </PageHeader>
      <ServerList />
      <Section
        title="Who holds what"
        about="An outside client has the default role, unless it was connected with another."
      >
        <div class="row">
          <Select isBare label="Role or gezel" value={picked} options={holders} onChange={setPicked} />
          <Search label="Search tools" value={search} onChange={setSearch} />
          <Select isBare label="Show" value={show} options={['All', 'Held', 'Lacking something']} onChange={setShow} />
        </div>
        <Notice>{error}</Notice>
        {reply && (
          <Rows whenEmpty="No tool matches.">
            {shown.map((toolset) => (
              <li key={toolset.id} class="toolset">
                <Switch
                  label={`Holds ${toolset.id}`}
                  value={toolset.isHeld}
                  onChange={(isHeld) => act('toolsets.hold', { ...holder, toolset: toolset.id, isHeld })}
                />
                <Toolset toolset={toolset} isOpen={isNarrowed} />
              </li>
            ))}
          </Rows>
        )}
      </Section>
      {isAdding && <AddToolset onClose={() => setIsAdding(false)} />}
    </>
  );
}

function Toolset({ toolset, isOpen }: { toolset: ToolsetView; isOpen: boolean }): VNode {
  const { id, summary, isThirdParty, tools } = toolset;
  const unavailable = tools.filter(({ lacks }) => lacks).length;
  return (
    <details class="grow" open={isOpen}>
      <summary data-item>
        <strong>{id}</strong>
        <span class="grow muted">{summary}</span>
        {isThirdParty && <Badge tone="info">third-party</Badge>}
        {unavailable > 0 && <Badge tone="warn">{unavailable} unavailable</Badge>}
        <span class="muted">{count(tools.length, 'tool')}</span>
      </summary>
      {tools.map(({ name, description, effects, lacks }) => (
        <div key={name} class="tool stack tight">
          <div class="row">
            <code>{name}</code>
            {effects.map((effect) => (
              <Badge key={effect}>{effect}</Badge>
            ))}
          </div>
          <p class="muted">{description}</p>
          <Notice tone="warn">{lacks && `Unavailable: ${lacks}`}</Notice>
        </div>
      ))}
    </details>
  );
}
