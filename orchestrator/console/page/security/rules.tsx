import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { effectKinds } from '../../../../sdk/effects.js';
import { count } from '../../../../sdk/wording.js';
import type { Rule, Security } from '../../replies.js';
import { gistOf } from '../history/event-row.js';
import { ActionButton, Select, TextField } from '../parts/controls.js';
import { FormDialog } from '../parts/dialog.js';
import { Badge, Notice, Rows, Section } from '../parts/layout.js';
import { useAct, useLive } from '../session.js';
import { VerdictBadge } from './levels.js';

const textFields = [
  ['path', 'Path', 'private/**'],
  ['tool', 'Tool', 'github_*'],
  ['host', 'Host', '*.example.com'],
  ['command', 'Command', 'npm test'],
  ['role', 'Role', 'reviewer'],
] as const;

export function Rules({ security: { rules, workspace } }: { security: Security }): VNode {
  const act = useAct();
  const [isAdding, setIsAdding] = useState(false);
  const own = rules.map((rule, index) => (
    <li key={JSON.stringify([index, rule])}>
      <RuleText rule={rule} />
      <ActionButton confirm="Remove the rule?" action={() => act('rules.remove', { index, rule })}>
        Remove
      </ActionButton>
    </li>
  ));
  const ofWorkspace = workspace.rules.map((rule, index) => (
    <li key={index}>
      <RuleText rule={rule} />
      <Badge>.gezel/policy.json</Badge>
    </li>
  ));
  return (
    <Section
      title="Rules"
      about="Deny beats ask, and ask beats allow."
      actions={<ActionButton action={() => setIsAdding(true)}>Add rule</ActionButton>}
    >
      <Rows whenEmpty="None. A rule can keep a folder from agents, or let one command run without asking.">
        {[...own, ...ofWorkspace]}
      </Rows>
      {isAdding && <RuleDialog onClose={() => setIsAdding(false)} />}
    </Section>
  );
}

function RuleText({ rule: { verdict, ...fields } }: { rule: Rule }): VNode {
  const conditions = Object.entries(fields);
  return (
    <span class="grow row">
      <VerdictBadge verdict={verdict} />
      {conditions.length === 0 && 'every call'}
      {conditions.map(([field, value]) => (
        <span key={field}>
          <span class="muted">{field}</span> <code>{value}</code>
        </span>
      ))}
    </span>
  );
}

function RuleDialog({ onClose }: { onClose(): void }): VNode {
  const act = useAct();
  const [draft, setDraft] = useState<Rule>({ verdict: 'deny' });
  const filled = textFields.map(([field]) => [field, draft[field]?.trim() || undefined]);
  const rule: Rule = { ...draft, ...Object.fromEntries(filled) };
  const hasCondition = Object.values(rule).filter(Boolean).length > 1;
  const save = (): Promise<unknown> =>
    hasCondition
      ? act('rules.add', { rule })
      : Promise.reject(new Error('Fill in a field, or it would match every call.'));
  return (
    <FormDialog isWide title="Add rule" submitLabel="Save rule" onSubmit={save} onClose={onClose}>
      <div class="columns">
        <Select
          label="Verdict"
          value={draft.verdict}
          options={['deny', 'ask', 'allow', 'limit']}
          onChange={(verdict) => setDraft({ ...draft, verdict })}
        />
        <Select
          label="Effect"
          value={draft.effect ?? ''}
          options={[['', 'any'], ...effectKinds]}
          onChange={(effect) => setDraft({ ...draft, effect: effect || undefined })}
        />
        {textFields.map(([field, label, example]) => (
          <TextField
            key={field}
            label={label}
            autofocus={field === 'path'}
            placeholder={`e.g. ${example}`}
            value={draft[field] ?? ''}
            onChange={(value) => setDraft({ ...draft, [field]: value })}
          />
        ))}
      </div>
      {rule.verdict === 'limit' ? (
        <p class="muted">This changes no verdict. It puts a tool's calls under the limits on outbound messages.</p>
      ) : hasCondition ? (
        <RuleTrial rule={rule} />
      ) : (
        <p class="muted">A rule matches when all its fields do. As you type, it is tried against past calls.</p>
      )}
    </FormDialog>
  );
}

function RuleTrial({ rule }: { rule: Rule }): VNode {
  const { reply: trial, error } = useLive('rules.try', { rule });
  if (error || !trial) return <Notice tone="warn">{error}</Notice>;
  return (
    <div class="stack tight" aria-live="polite">
      <h3>
        It would change {trial.changed} of the last {count(trial.tried, 'call')}
      </h3>
      <div class="trial">
        <Rows whenEmpty="Each of them gets the same verdict with this rule as without it.">
          {trial.examples.map(({ event, before, after, isPartial }) => (
            <li key={event.id}>
              <code>{event.tool}</code>
              <span class="grow muted clipped">{gistOf(event)}</span>
              {isPartial && <span class="muted">for some files:</span>}
              <VerdictBadge verdict={before} /> → <VerdictBadge verdict={after} />
            </li>
          ))}
        </Rows>
      </div>
    </div>
  );
}
