import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { StepView } from '../../replies.js';
import { Select } from '../parts/controls.js';
import { FormDialog } from '../parts/dialog.js';
import { InputFields, type Typed, toInput } from '../scripts/input-fields.js';
import { useAct, useLive } from '../session.js';

export const moments = [
  ['onEnter', 'At the start'],
  ['gate', 'As a gate'],
  ['onExit', 'At the end'],
] as const;

/** A task gives these to a script that declares them. */
const offeredInputs = ['taskRef', 'stepId'];

export function AttachScript({ taskRef, step, onClose }: { taskRef: string; step: StepView; onClose(): void }): VNode {
  const act = useAct();
  const { reply } = useLive('scripts.list', {});
  const [moment, setMoment] = useState<(typeof moments)[number][0]>('gate');
  const [picked, setPicked] = useState('');
  const [typed, setTyped] = useState<Typed>({});

  const fitting = (reply?.scripts ?? []).filter(({ meta }) => meta && (meta.kind === 'gate') === (moment === 'gate'));
  const labelOf = ({ name, scope }: { name: string; scope: string }): string => `${name} (${scope})`;
  const script = fitting.find((each) => labelOf(each) === picked) ?? fitting[0];
  const declared = Object.entries(script?.meta?.inputs ?? {}).filter(([name]) => !offeredInputs.includes(name));
  const inputs = Object.fromEntries(declared);
  const attach = async (): Promise<unknown> => {
    if (!script) throw new Error('No script fits. Write one on the Scripts page.');
    const { name, scope } = script;
    return act('tasks.attach', { ref: taskRef, stepId: step.id, moment, name, scope, inputs: toInput(inputs, typed) });
  };
  const afresh =
    <Value,>(set: (value: Value) => void) =>
    (value: Value) => {
      set(value);
      setTyped({});
    };

  return (
    <FormDialog title={`Attach a script to ${step.name}`} submitLabel="Attach" onSubmit={attach} onClose={onClose}>
      <Select label="When" value={moment} options={moments} onChange={afresh(setMoment)} />
      <Select
        label="Script"
        hint={script?.meta?.description}
        value={script ? labelOf(script) : ''}
        options={fitting.map(labelOf)}
        onChange={afresh(setPicked)}
      />
      <InputFields inputs={inputs} typed={typed} onChange={setTyped} />
    </FormDialog>
  );
}
