import type { ComponentChildren, InputHTMLAttributes, VNode } from 'preact';
import { useContext, useEffect, useId, useState } from 'preact/hooks';
import { messageOf } from '../../../../sdk/errors.js';
import { SessionContext } from '../session.js';

const confirmMs = 4000;

interface Valued<Value> {
  readonly label: string;
  readonly value: Value;
  readonly hint?: ComponentChildren;
  onChange(value: Value): void;
}

type InputExtras = Pick<InputHTMLAttributes, 'placeholder' | 'required' | 'autofocus' | 'min' | 'max' | 'step'>;

export function TextField({
  label,
  hint,
  onChange,
  lines,
  type = 'text',
  ...field
}: Valued<string> & InputExtras & { lines?: number; type?: 'text' | 'password' | 'number' }): VNode {
  const id = useId();
  const shared = {
    id,
    ...field,
    autocomplete: 'off',
    spellcheck: false,
    onInput: ({ currentTarget }: { currentTarget: { value: string } }) => onChange(currentTarget.value),
  };
  const controls = {
    lines: <textarea rows={lines} {...shared} />,
    text: <input type="text" {...shared} />,
    number: <input type="number" {...shared} />,
    password: <input type="password" {...shared} />,
  };
  return (
    <div class="field">
      <label for={id}>
        <span>{label}</span>
        {controls[lines ? 'lines' : type]}
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}

type Option<Value> = Value | readonly [value: Value, label: string];

export function Select<const Value extends string>({
  label,
  value,
  hint,
  options,
  isBare,
  onChange,
}: Valued<NoInfer<Value>> & { options: readonly Option<Value>[]; isBare?: boolean }): VNode {
  const pairs = options.map((option) => (typeof option === 'string' ? ([option, option] as const) : option));
  const pick = (index: number): void => onChange(pairs[index]?.[0] ?? value);
  return (
    <div class="field">
      <label>
        {!isBare && <span>{label}</span>}
        <select aria-label={label} value={value} onChange={({ currentTarget }) => pick(currentTarget.selectedIndex)}>
          {pairs.map(([option, text]) => (
            <option key={option} value={option}>
              {text}
            </option>
          ))}
        </select>
      </label>
      {hint && <small>{hint}</small>}
    </div>
  );
}

export function Search({ label, value, onChange }: Valued<string>): VNode {
  return (
    <input
      class="grow"
      type="search"
      aria-label={label}
      placeholder={`${label}  ( / )`}
      value={value}
      onInput={({ currentTarget }) => onChange(currentTarget.value)}
    />
  );
}

/** Runs an action, one at a time, and announces a failure. */
function useAction(): [isBusy: boolean, start: (action: () => unknown) => Promise<void>] {
  const { announce } = useContext(SessionContext);
  const [isBusy, setIsBusy] = useState(false);
  const start = async (action: () => unknown): Promise<void> => {
    if (isBusy) return;
    setIsBusy(true);
    try {
      await action();
    } catch (error) {
      announce(messageOf(error), 'bad');
    }
    setIsBusy(false);
  };
  return [isBusy, start];
}

export function Switch({ label, value, onChange }: Valued<boolean>): VNode {
  const [isBusy, start] = useAction();
  return (
    <button
      type="button"
      class="switch"
      role="switch"
      aria-label={label}
      aria-checked={value}
      aria-busy={isBusy}
      onClick={() => start(() => onChange(!value))}
    />
  );
}

interface ActionProps {
  readonly kind?: string;
  /** What the button asks at the first click, for an action that loses something. */
  readonly confirm?: string;
  readonly children: ComponentChildren;
  action(): unknown;
}

export function ActionButton({ kind, confirm, action, children }: ActionProps): VNode {
  const [isBusy, start] = useAction();
  const [isArmed, setIsArmed] = useState(false);
  useEffect(() => {
    const timer = isArmed ? setTimeout(() => setIsArmed(false), confirmMs) : undefined;
    return () => clearTimeout(timer);
  }, [isArmed]);
  const click = (): void => {
    const mustAsk = confirm !== undefined && !isArmed;
    setIsArmed(mustAsk);
    if (!mustAsk) start(action);
  };
  return (
    <button type="button" class={isArmed ? 'danger' : kind} aria-busy={isBusy} onClick={click}>
      {isArmed ? confirm : children}
    </button>
  );
}
