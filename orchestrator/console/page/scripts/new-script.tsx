import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { Select, TextField } from '../parts/controls.js';
import { FormDialog } from '../parts/dialog.js';
import { Notice } from '../parts/layout.js';
import { goTo } from '../route.js';
import { useAct } from '../session.js';

const starts = [
  ['action', 'Template: an action that reads files'],
  ['gate', 'Template: a gate for a step'],
  ['tools', 'Template: calls a tool, keeps an artifact'],
  ['blank', 'A blank script'],
  ['draft', "A model's draft"],
] as const;

const scopes = [
  ['project', 'This project'],
  ['user', 'All projects'],
] as const;

export function NewScript({ canDraft, onClose }: { canDraft: boolean; onClose(): void }): VNode {
  const act = useAct();
  const [name, setName] = useState('');
  const [scope, setScope] = useState<(typeof scopes)[number][0]>('project');
  const [start, setStart] = useState<(typeof starts)[number][0]>('action');
  const [wish, setWish] = useState('');
  const create = async (signal: AbortSignal): Promise<void> => {
    if (start === 'draft') await act('scripts.draft', { name, scope, wish }, signal);
    else await act('scripts.create', { name, scope, template: start });
    goTo('scripts', scope, name);
  };
  return (
    <FormDialog title="New script" submitLabel="Create" onSubmit={create} onClose={onClose}>
      <TextField
        required
        autofocus
        label="Name"
        placeholder="count-todos"
        value={name}
        onChange={(text) => setName(text.trim())}
      />
      <Select label="Start from" value={start} options={starts} onChange={setStart} />
      {start === 'draft' && (
        <>
          <TextField
            required
            label="What should it do?"
            hint="This goes to your default model. Nothing runs until you run it."
            lines={4}
            value={wish}
            onChange={setWish}
          />
          <Notice tone="warn">
            {!canDraft && 'No model is set. Add "providers" and "models.default" to settings.json.'}
          </Notice>
        </>
      )}
      <Select label="For" value={scope} options={scopes} onChange={setScope} />
    </FormDialog>
  );
}
