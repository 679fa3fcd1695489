import type { VNode } from 'preact';
import { useEffect, useLayoutEffect, useMemo, useRef, useState } from 'preact/hooks';
import { type ConnectionState, followChanges } from './connection.js';
import { Empty } from './parts/layout.js';
import { type Session, SessionContext } from './session.js';
import { Shell } from './shell.js';

interface Toast {
  readonly message: string;
  readonly tone: 'good' | 'bad';
}

const toastMs = { good: 4000, bad: 12_000 };

export function App(): VNode | null {
  const [state, setState] = useState<ConnectionState>();
  const [changes, setChanges] = useState(0);
  const [project, setProject] = useState(sessionStorage.getItem('project') ?? '');
  const [toast, setToast] = useState<Toast>();
  const refresh = (): void => setChanges((count) => count + 1);

  useEffect(() => {
    followChanges((next) => {
      setState(next);
      if (next === 'live') refresh();
    });
  }, []);
  useEffect(() => {
    const timer = toast && setTimeout(() => setToast(undefined), toastMs[toast.tone]);
    return () => clearTimeout(timer);
  }, [toast]);
  const session = useMemo(
    (): Session => ({ project, changes, refresh, announce: (message, tone = 'good') => setToast({ message, tone }) }),
    [project, changes],
  );
  const pickProject = (id: string): void => {
    sessionStorage.setItem('project', id);
    setProject(id);
  };

  if (state === undefined) return null;
  if (state === 'signed-out') {
    return (
      <main class="alone">
        <Empty icon="security" title="Open the console with a new link">
          A link works once, within an hour, and only for the Gezel that printed it. To get one, run{' '}
          <code>gezel console</code> in a terminal.
        </Empty>
      </main>
    );
  }
  return (
    <SessionContext.Provider value={session}>
      <Shell isLive={state === 'live'} onProject={pickProject} />
      <ToastView toast={toast} />
    </SessionContext.Provider>
  );
}

/** A popover that is opened anew each time, which puts it above any dialog. */
function ToastView({ toast }: { toast?: Toast }): VNode {
  const element = useRef<HTMLParagraphElement>(null);
  useLayoutEffect(() => {
    element.current?.togglePopover(false);
    element.current?.togglePopover(toast !== undefined);
  }, [toast]);
  return (
    <p ref={element} popover="manual" role="status" class={`toast ${toast?.tone}`}>
      {toast?.message}
    </p>
  );
}
