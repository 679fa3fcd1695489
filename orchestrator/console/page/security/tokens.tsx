import type { VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import type { Security } from '../../replies.js';
import { ActionButton, Select, TextField } from '../parts/controls.js';
import { FormDialog } from '../parts/dialog.js';
import { Badge, Notice, Rows, Section } from '../parts/layout.js';
import { SessionContext, useAct } from '../session.js';

export function Tokens({ security: { tokens, roles } }: { security: Security }): VNode {
  const act = useAct();
  const { announce } = useContext(SessionContext);
  const [draft, setDraft] = useState<{ name: string; role: string }>();
  const [fresh, setFresh] = useState<string>();
  return (
    <Section
      title="Tokens"
      about="For MCP clients on HTTP. Each has a role and one project, and none opens this console."
      actions={<ActionButton action={() => setDraft({ name: '', role: 'default' })}>Create token</ActionButton>}
    >
      {fresh && (
        <Notice tone="good">
          <div class="row">
            It is shown only now: <code class="grow">{fresh}</code>
            <ActionButton action={() => navigator.clipboard.writeText(fresh).then(() => announce('Copied.'))}>
              Copy
            </ActionButton>
            <ActionButton action={() => setFresh(undefined)}>Hide</ActionButton>
          </div>
        </Notice>
      )}
      <Rows whenEmpty="None. A client that starts Gezel by itself needs no token.">
        {tokens.map(({ name, role, workspace }) => (
          <li key={name}>
            <strong>{name}</strong>
            <Badge>{role}</Badge>
            <code class="grow muted">{workspace}</code>
            <ActionButton confirm="End it at once?" action={() => act('tokens.revoke', { name })}>
              Revoke
            </ActionButton>
          </li>
        ))}
      </Rows>
      {draft && (
        <FormDialog
          title="Create a token for this project"
          submitLabel="Create"
          onSubmit={async () => setFresh((await act('tokens.create', draft)).token)}
          onClose={() => setDraft(undefined)}
        >
          <TextField
            required
            autofocus
            label="Name"
            value={draft.name}
            onChange={(name) => setDraft({ ...draft, name: name.trim() })}
          />
          <Select label="Role" value={draft.role} options={roles} onChange={(role) => setDraft({ ...draft, role })} />
        </FormDialog>
      )}
    </Section>
  );
}
