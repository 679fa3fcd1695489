import type { ComponentChildren, VNode } from 'preact';
import { useEffect, useLayoutEffect, useRef } from 'preact/hooks';
import { useWork } from '../session.js';
import { Icon } from './icon.js';
import { Notice } from './layout.js';

interface DialogProps {
  readonly title: string;
  readonly isWide?: boolean;
  /** It slides in at the side, for the details of something in a list. */
  readonly isDrawer?: boolean;
  readonly children: ComponentChildren;
  onClose(): void;
}

/** Open for as long as it is rendered. */
export function Dialog({ title, isWide, isDrawer, children, onClose }: DialogProps): VNode {
  const dialog = useRef<HTMLDialogElement>(null);
  useLayoutEffect(() => {
    const opener = document.activeElement;
    dialog.current?.showModal();
    return () => {
      queueMicrotask(() => opener instanceof HTMLElement && opener.focus());
    };
  }, []);
  return (
    <dialog
      ref={dialog}
      class={isDrawer ? 'drawer' : isWide ? 'wide' : undefined}
      aria-label={title}
      onClose={onClose}
      onPointerDown={({ target }) => isDrawer && target === dialog.current && onClose()}
    >
      <div class="stack">
        <header class="heading">
          <h2>{title}</h2>
          <button type="button" class="quiet" aria-label="Close" onClick={onClose}>
            <Icon name="close" />
          </button>
        </header>
        {children}
      </div>
    </dialog>
  );
}

interface FormProps extends DialogProps {
  readonly submitLabel: string;
  /** The dialog closes when this succeeds, and shows its error otherwise. */
  onSubmit(signal: AbortSignal): Promise<unknown>;
}

export function FormDialog({ submitLabel, onSubmit, children, ...dialog }: FormProps): VNode {
  const work = useWork();
  useEffect(() => work.stop, []);
  const submit = (event: Event): void => {
    event.preventDefault();
    work.run((signal) => onSubmit(signal).then(dialog.onClose));
  };
  return (
    <Dialog {...dialog}>
      <form class="stack" onSubmit={submit}>
        {children}
        <Notice>{work.error}</Notice>
        <div class="row end">
          <button type="button" onClick={dialog.onClose}>
            Cancel
          </button>
          <button type="submit" class="primary" aria-busy={work.isBusy}>
            {submitLabel}
          </button>
        </div>
      </form>
    </Dialog>
  );
}
