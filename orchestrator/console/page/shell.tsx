import type { VNode } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { Overview } from '../replies.js';
import { ApprovalsPage } from './approvals/approvals-page.js';
import { WaitingCard } from './approvals/waiting-card.js';
import { HistoryPage } from './history/history-page.js';
import { shortcuts, useKeys } from './keys.js';
import { Select } from './parts/controls.js';
import { Dialog } from './parts/dialog.js';
import { Icon } from './parts/icon.js';
import { Notice } from './parts/layout.js';
import { goTo, linkTo, useRoute } from './route.js';
import { ScriptsPage } from './scripts/scripts-page.js';
import { SecurityPage } from './security/security-page.js';
import { SessionContext, useLive } from './session.js';
import { TasksPage } from './tasks/tasks-page.js';
import { applyTheme, storedTheme, themes } from './theme.js';
import { ToolsetsPage } from './toolsets/toolsets-page.js';

export interface PageProps {
  /** What follows the page's name in the address. */
  readonly route: readonly string[];
  readonly overview: Overview;
}

const pages = [
  { id: 'approvals', title: 'Approvals', Page: ApprovalsPage },
  { id: 'history', title: 'History', Page: HistoryPage },
  { id: 'tasks', title: 'Tasks', Page: TasksPage },
  { id: 'scripts', title: 'Scripts', Page: ScriptsPage },
  { id: 'toolsets', title: 'Toolsets', Page: ToolsetsPage },
  { id: 'security', title: 'Security & Compliance', Page: SecurityPage },
] as const;

export function Shell({ isLive, onProject }: { isLive: boolean; onProject(id: string): void }): VNode {
  const { project } = useContext(SessionContext);
  const [pageId, ...route] = useRoute();
  const { reply: overview, error } = useLive('overview', {});
  const [showsKeys, setShowsKeys] = useState(false);
  const page = pages.find(({ id }) => id === pageId) ?? pages[0];
  const waiting = overview?.waiting ?? [];
  const own = page.id === 'approvals' ? undefined : waiting.find(({ isOwn }) => isOwn);

  useKeys({
    ...Object.fromEntries(pages.map(({ id }, index) => [index + 1, () => goTo(id)])),
    '?': () => setShowsKeys(true),
  });
  useEffect(() => {
    document.title = `${waiting.length > 0 ? `(${waiting.length}) ` : ''}${page.title} · Gezel`;
  }, [waiting.length, page]);

  return (
    <div class="shell">
      <aside class="sidebar">
        <div class="brand">
          <img src="icon.svg" alt="" width={26} height={26} /> Gezel
        </div>
        <Select
          label="Project"
          value={project || (overview?.project ?? '')}
          options={overview?.projects.map(({ id, name }) => [id, name] as const) ?? []}
          onChange={(id) => {
            onProject(id);
            goTo(page.id);
          }}
        />
        <nav aria-label="Pages">
          {pages.map(({ id, title }) => (
            <a key={id} href={linkTo(id)} aria-current={id === page.id ? 'page' : undefined}>
              <Icon name={id} /> {title}
              {id === 'approvals' && waiting.length > 0 && <span class="count">{waiting.length}</span>}
            </a>
          ))}
        </nav>
        <footer>
          <span class={isLive ? 'live' : 'live lost'}>{isLive ? 'Live' : 'Offline'}</span>
          <ThemeButton />
          <button type="button" class="quiet" aria-label="Keyboard shortcuts" onClick={() => setShowsKeys(true)}>
            <Icon name="keys" />
          </button>
        </footer>
      </aside>
      <main>
        {!isLive && (
          <Notice tone="bad">
            Gezel does not answer. If it has stopped, run <code>gezel console</code> again.
          </Notice>
        )}
        {isLive && error && (
          <Notice tone="bad">
            {error}{' '}
            {project && (
              <button type="button" onClick={() => onProject('')}>
                Leave this project
              </button>
            )}
          </Notice>
        )}
        {overview && <page.Page key={project} route={route} overview={overview} />}
      </main>
      {own && (
        <Dialog key={own.id} title="This needs your consent" isWide onClose={() => goTo('approvals')}>
          <WaitingCard waiting={own} position={0} />
        </Dialog>
      )}
      {showsKeys && (
        <Dialog title="Keyboard shortcuts" onClose={() => setShowsKeys(false)}>
          <dl class="facts">
            {shortcuts.map(([keys, does]) => (
              <div key={keys}>
                <dt>
                  <kbd>{keys}</kbd>
                </dt>
                <dd>{does}</dd>
              </div>
            ))}
          </dl>
          <p class="muted">Gezel {overview?.version}</p>
        </Dialog>
      )}
    </div>
  );
}

function ThemeButton(): VNode {
  const [theme, setTheme] = useState(storedTheme);
  const next = themes[(themes.indexOf(theme) + 1) % themes.length] ?? 'system';
  const switchTheme = (): void => {
    applyTheme(next);
    setTheme(next);
  };
  return (
    <button type="button" class="quiet" aria-label={`Theme: ${theme}`} title={`Theme: ${theme}`} onClick={switchTheme}>
      <Icon name={theme} />
    </button>
  );
}
