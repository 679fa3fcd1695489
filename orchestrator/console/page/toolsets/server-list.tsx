import type { VNode } from 'preact';
import { useContext, useState } from 'preact/hooks';
import { count } from '../../../../sdk/wording.js';
import type { Review, ServerView } from '../../replies.js';
import { ActionButton } from '../parts/controls.js';
import { FormDialog } from '../parts/dialog.js';
import { Badge, Notice, Rows, Section, type Tone } from '../parts/layout.js';
import { Preview } from '../parts/preview.js';
import { linkTo } from '../route.js';
import { SessionContext, useAct, useAsk, useLive } from '../session.js';

const states: Readonly<Record<ServerView['state'], { label: string; tone: Tone }>> = {
  running: { label: 'running', tone: 'good' },
  starting: { label: 'starting', tone: 'info' },
  stopped: { label: 'ready', tone: 'plain' },
  failed: { label: 'failed', tone: 'bad' },
  blocked: { label: 'blocked', tone: 'warn' },
};

export function ServerList(): VNode | null {
  const { reply } = useLive('servers.list', {});
  if (!reply) return null;
  return (
    <Section title="Third-party servers">
      <Notice>{reply.problems.join('\n')}</Notice>
      <Notice tone="info">
        {reply.servers.length > 0 && !reply.isEnabled && (
          <>
            None of them may start until you allow that in <a href={linkTo('security')}>Security & Compliance</a>.
          </>
        )}
      </Notice>
      <Rows whenEmpty="None yet. Add the MCP servers that you already use, and they get the same consent, rules and history as the built-in tools.">
        {reply.servers.map((server) => (
          <Server key={server.name} server={server} showsReason={reply.isEnabled} />
        ))}
      </Rows>
    </Section>
  );
}

function Server({ server, showsReason }: { server: ServerView; showsReason: boolean }): VNode {
  const { name, state, target, counts, reason, withheld, untrusted, isRemovable, source } = server;
  const [act, ask] = [useAct(), useAsk()];
  const { announce, refresh } = useContext(SessionContext);
  const [review, setReview] = useState<Review & { action: 'trust' | 'accept' }>();
  const check = async (): Promise<void> => {
    const checked = await ask('servers.check', { name }).finally(refresh);
    if (checked.review) setReview({ ...checked.review, action: 'accept' });
    else announce(checked.message);
  };
  return (
    <li>
      <div class="grow stack tight">
        <div class="row">
          <strong title={source}>{name}</strong>
          <Badge tone={states[state].tone}>{untrusted ? 'not trusted' : states[state].label}</Badge>
          {withheld && <Badge tone="bad">changed definitions</Badge>}
          {counts && <span class="muted">{count(counts.tools, 'tool')}</span>}
        </div>
        <code class="muted">{target}</code>
        {showsReason && reason && !untrusted && <p class="muted">{reason}</p>}
      </div>
      {untrusted && (
        <ActionButton action={() => setReview({ ...untrusted, action: 'trust' })}>Review and trust</ActionButton>
      )}
      {state !== 'blocked' && (
        <ActionButton kind={withheld && 'primary'} action={check}>
          {withheld ? 'Review changes' : 'Check'}
        </ActionButton>
      )}
      {isRemovable && (
        <ActionButton confirm="Remove it and its keys?" action={() => act('servers.remove', { name })}>
          Remove
        </ActionButton>
      )}
      {review && (
        <FormDialog
          isWide
          title={`Review ${name}`}
          submitLabel={review.action === 'trust' ? 'Trust' : 'Accept'}
          onSubmit={() => act(`servers.${review.action}`, { name, hash: review.hash })}
          onClose={() => setReview(undefined)}
        >
          <Preview text={review.text} />
          <p class="muted">A server runs with your authority, and can read and change whatever you can.</p>
        </FormDialog>
      )}
    </li>
  );
}
