import { useEffect } from 'preact/hooks';

export const shortcuts: readonly (readonly [keys: string, does: string])[] = [
  ['1 … 6', 'Go to a page'],
  ['j k', 'Next and previous item; Enter opens it'],
  ['y a n', 'On the approval in focus: allow once, always, refuse'],
  ['/', 'Search'],
  ['Ctrl+S', 'Save the script (⌘S on a Mac)'],
  ['Ctrl+Space', 'Completions in the editor'],
  ['Esc', 'Close, or leave a field'],
  ['?', 'This list'],
];

/** A key pressed by itself, and not into a field. */
export function plainKey(event: KeyboardEvent): string | undefined {
  const [target] = event.composedPath();
  const isTyping =
    target instanceof HTMLElement &&
    (target.isContentEditable || target.matches('input:not([type=checkbox], [type=radio]), textarea, select'));
  return isTyping || event.ctrlKey || event.metaKey || event.altKey ? undefined : event.key;
}

/** The keys that work on every page, and `own`. */
export function useKeys(own: Readonly<Record<string, () => void>>): void {
  useEffect(() => {
    const actions: Readonly<Record<string, () => void>> = {
      ...own,
      j: () => moveFocus(1),
      k: () => moveFocus(-1),
      '/': () => document.querySelector<HTMLElement>('input[type=search]')?.focus(),
    };
    const listener = (event: KeyboardEvent): void => {
      if (document.querySelector('dialog[open]')) return;
      if (event.key === 'Escape' && event.target instanceof HTMLInputElement) event.target.blur();
      const action = actions[plainKey(event) ?? ''];
      if (!action) return;
      event.preventDefault();
      action();
    };
    addEventListener('keydown', listener);
    return () => removeEventListener('keydown', listener);
  }, [own]);
}

function moveFocus(step: number): void {
  const items = [...document.querySelectorAll<HTMLElement>('[data-item]')];
  const current = items.findIndex((item) => item.contains(document.activeElement));
  items[Math.max(0, Math.min(items.length - 1, current + step))]?.focus();
}
