import type { VNode } from 'preact';
import type { Security } from '../../replies.js';
import { ActionButton, Switch } from '../parts/controls.js';
import { Badge, Notice, PageHeader, Rows, Section } from '../parts/layout.js';
import { useAct, useLive } from '../session.js';
import { Levels } from './levels.js';
import { Rules } from './rules.js';
import { Secrets } from './secrets.js';
import { Tokens } from './tokens.js';

export function SecurityPage(): VNode {
  const { reply: security, error } = useLive('security.show', {});
  return (
    <>
      <PageHeader title="Security & Compliance" about="A change applies from the next call on, in every client." />
      <Notice>{error}</Notice>
      {security && (
        <>
          <Notice>
            {security.problems.length > 0 && `${security.problems.join('\n')}\nCalls are refused until you fix that.`}
          </Notice>
          <Levels security={security} />
          <ThirdParty security={security} />
          <Rules security={security} />
          <Grants grants={security.grants} />
          <Secrets secrets={security.secrets} />
          <Tokens security={security} />
        </>
      )}
    </>
  );
}

function ThirdParty({ security: { thirdParty, level } }: { security: Security }): VNode {
  const act = useAct();
  return (
    <div class="card padded row">
      <div class="grow">
        <strong>Third-party MCP servers</strong>
        <p class="muted">
          They run with your authority, outside the sandbox, and have no undo.
          {level === 'lockdown' && ' Lockdown refuses them, whatever this says.'}
        </p>
      </div>
      <Switch
        label="Third-party MCP servers"
        value={thirdParty}
        onChange={(isOn) => act('security.thirdParty', { isOn })}
      />
    </div>
  );
}

function Grants({ grants }: Pick<Security, 'grants'>): VNode {
  const act = useAct();
  return (
    <Section title="Grants" about="What you have allowed for good.">
      <Rows whenEmpty="None. Answering an approval with Always makes one.">
        {grants.map(({ id, project, text }) => (
          <li key={id}>
            <span class="grow">{text}</span>
            <Badge>{project}</Badge>
            <ActionButton action={() => act('grants.revoke', { id })}>Revoke</ActionButton>
          </li>
        ))}
      </Rows>
    </Section>
  );
}
