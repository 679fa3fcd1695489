import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import type { Security } from '../../replies.js';
import { formatWhen } from '../format.js';
import { ActionButton, TextField } from '../parts/controls.js';
import { FormDialog } from '../parts/dialog.js';
import { Badge, Rows, Section } from '../parts/layout.js';
import { useAct } from '../session.js';

interface DialogProps {
  readonly name: string;
  onClose(): void;
}

export function Secrets({ secrets }: Pick<Security, 'secrets'>): VNode {
  const act = useAct();
  const [open, setOpen] = useState<{ Form(props: DialogProps): VNode; name: string }>();
  return (
    <Section
      title="Secrets"
      about="You can store and replace a value here, but never read one."
      actions={<ActionButton action={() => setOpen({ Form: ValueDialog, name: '' })}>Add secret</ActionButton>}
    >
      <Rows whenEmpty="None. Store an API key here, and name it in settings.json or mcp.json as ${secret:NAME}.">
        {secrets.map(({ name, updatedAt, masked, grants }) => (
          <li key={name}>
            <div class="grow row">
              <code>{name}</code>
              <span class="muted">set {formatWhen(updatedAt)}</span>
              {!masked && <Badge>not masked</Badge>}
              {grants.map((grant) => (
                <ActionButton
                  key={JSON.stringify(grant)}
                  kind="chip"
                  confirm="Revoke this grant?"
                  action={() => act('secrets.grant', { name, ...grant, isGiven: false })}
                >
                  {grant.project} → {grant.origin ?? 'its servers'} ×
                </ActionButton>
              ))}
            </div>
            <ActionButton action={() => setOpen({ Form: GrantDialog, name })}>Grant</ActionButton>
            <ActionButton action={() => setOpen({ Form: ValueDialog, name })}>Replace</ActionButton>
            <ActionButton confirm="Delete for good?" action={() => act('secrets.remove', { name })}>
              Delete
            </ActionButton>
          </li>
        ))}
      </Rows>
      {open && <open.Form name={open.name} onClose={() => setOpen(undefined)} />}
    </Section>
  );
}

function ValueDialog({ name: existing, onClose }: DialogProps): VNode {
  const act = useAct();
  const [name, setName] = useState(existing);
  const [value, setValue] = useState('');
  return (
    <FormDialog
      title={existing ? `Replace ${existing}` : 'Add secret'}
      submitLabel="Store"
      onSubmit={() => act('secrets.set', { name: name.trim(), value })}
      onClose={onClose}
    >
      {!existing && (
        <TextField required autofocus label="Name" placeholder="OPENAI_KEY" value={name} onChange={setName} />
      )}
      <TextField
        required
        autofocus
        type="password"
        label="Value"
        hint="For a value of several lines, pipe it into gezel secret set."
        value={value}
        onChange={setValue}
      />
    </FormDialog>
  );
}

function GrantDialog({ name, onClose }: DialogProps): VNode {
  const act = useAct();
  const [origin, setOrigin] = useState('');
  const grant = (): Promise<unknown> =>
    act('secrets.grant', { name, origin: origin.trim() || undefined, isGiven: true });
  return (
    <FormDialog title={`Grant ${name} to this project`} submitLabel="Grant" onSubmit={grant} onClose={onClose}>
      <TextField
        autofocus
        label="Origin"
        placeholder="https://api.example.com"
        hint="Its scripts and remote servers may send the secret there only. Leave this empty to let its mcp.json files name the secret instead."
        value={origin}
        onChange={setOrigin}
      />
    </FormDialog>
  );
}
