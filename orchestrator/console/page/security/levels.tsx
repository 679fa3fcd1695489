import type { VNode } from 'preact';
import { useState } from 'preact/hooks';
import { isStricter, type Level, levels } from '../../../../policy/levels.js';
import type { Security } from '../../replies.js';
import { FormDialog } from '../parts/dialog.js';
import { Badge, Notice, Section, type Tone } from '../parts/layout.js';
import { useAct, useWork } from '../session.js';

const abouts = {
  lockdown: 'Asks before each write. No network, commands or third parties.',
  standard: 'Reads freely. Asks before it writes, fetches or runs.',
  free: 'Writes and fetches freely. Asks before commands and sending.',
};

export function VerdictBadge({ verdict }: { verdict: string }): VNode {
  const tones: Readonly<Record<string, Tone>> = { allow: 'good', deny: 'bad' };
  return <Badge tone={tones[verdict] ?? 'warn'}>{verdict}</Badge>;
}

export function Levels({ security: { level: current, verdicts, workspace } }: { security: Security }): VNode {
  const act = useAct();
  const work = useWork();
  const [looser, setLooser] = useState<Level>();
  const pick = (level: Level): void => {
    if (isStricter(current, level)) setLooser(level);
    else if (level !== current) work.run(() => act('security.level', { level }));
  };
  return (
    <Section title="Level" about="The verdict on each kind of effect, where no rule says otherwise.">
      <div class="levels">
        {levels.map((level) => (
          <button
            key={level}
            type="button"
            class="card level"
            aria-label={level}
            aria-pressed={level === current}
            onClick={() => pick(level)}
          >
            <strong>{level}</strong>
            <span class="muted">{abouts[level]}</span>
            <span class="verdicts">
              {verdicts.map(({ effect, byLevel }) => (
                <span key={effect}>
                  {effect} <VerdictBadge verdict={byLevel[level] ?? ''} />
                </span>
              ))}
            </span>
          </button>
        ))}
      </div>
      <Notice>{work.error}</Notice>
      <Notice tone="info">
        {workspace.level &&
          `This workspace's .gezel/policy.json asks for ${workspace.level}. The stricter level holds.`}
      </Notice>
      {looser && (
        <FormDialog
          title={`Loosen the level to ${looser}?`}
          submitLabel="Loosen"
          onSubmit={() => act('security.level', { level: looser })}
          onClose={() => setLooser(undefined)}
        >
          <p>{abouts[looser]} That holds in every project and client.</p>
        </FormDialog>
      )}
    </Section>
  );
}
