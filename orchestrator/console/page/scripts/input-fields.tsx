import type { VNode } from 'preact';
import type { ScriptInput, ScriptInputs } from '../../../../sdk/script/meta.js';
import { Select, TextField } from '../parts/controls.js';

/** What the user has put in each field. A field that is untouched shows its default. */
export type Typed = Readonly<Record<string, string>>;

interface Props {
  readonly inputs: ScriptInputs;
  readonly typed: Typed;
  onChange(typed: Typed): void;
}

/** A field for each input that a script declares. */
export function InputFields({ inputs, typed, onChange }: Props): VNode {
  const fields = Object.entries(inputs).map(([name, input]) => {
    const field = {
      label: input.required ? `${name} *` : name,
      hint: input.description,
      value: textOf(name, input, typed),
      onChange: (value: string) => onChange({ ...typed, [name]: value }),
    };
    const unset = defaultText(input) === '' ? [['', '—'] as const] : [];
    const textField = { ...field, required: input.required };
    if (input.type === 'boolean') return <Select<string> key={name} {...field} options={[...unset, 'true', 'false']} />;
    if (input.type === 'choice') {
      const options = input.options.map(({ value, label = value }) => [value, label] as const);
      return <Select key={name} {...field} options={[...unset, ...options]} />;
    }
    if (input.type === 'number')
      return (
        <TextField
          key={name}
          {...textField}
          type="number"
          min={input.min}
          max={input.max}
          step={input.integer ? 1 : 'any'}
        />
      );
    if (input.type === 'string') return <TextField key={name} {...textField} lines={input.multiline ? 4 : undefined} />;
    if (input.type === 'json') return <TextField key={name} {...textField} lines={3} placeholder="JSON" />;
    return <TextField key={name} {...textField} placeholder={`Which ${input.kind}`} />;
  });
  return <>{fields}</>;
}

/** An empty field is left out, unless it is a text whose default the user has cleared. */
export function toInput(inputs: ScriptInputs, typed: Typed): Record<string, unknown> {
  const entries = Object.entries(inputs).flatMap(([name, input]) => {
    const text = textOf(name, input, typed);
    if (text === '') return input.type === 'string' && input.default ? [[name, '']] : [];
    if (input.type === 'number') return [[name, Number(text)]];
    if (input.type !== 'boolean' && input.type !== 'json') return [[name, text]];
    try {
      return [[name, JSON.parse(text)]];
    } catch {
      throw new Error(`${name} has to be JSON, such as ["a", "b"].`);
    }
  });
  return Object.fromEntries(entries);
}

function textOf(name: string, input: ScriptInput, typed: Typed): string {
  return (Object.hasOwn(typed, name) ? typed[name] : undefined) ?? defaultText(input);
}

function defaultText(input: ScriptInput): string {
  if (!('default' in input) || input.default === undefined) return '';
  return input.type === 'json' ? JSON.stringify(input.default) : String(input.default);
}
