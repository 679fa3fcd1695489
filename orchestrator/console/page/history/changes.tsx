import type { VNode } from 'preact';
import type { FileChanges } from '../../replies.js';
import type { Sent } from '../../requests.js';
import { ActionButton } from '../parts/controls.js';
import { Badge, Notice, Section } from '../parts/layout.js';
import { Preview } from '../parts/preview.js';
import { useAct, useWork } from '../session.js';

export function Changes({ changes, owner, id }: Sent<'history.undo'> & { changes: FileChanges }): VNode {
  const act = useAct();
  const work = useWork();
  const undo = (
    <ActionButton action={() => work.run(() => act('history.undo', { owner, id }))}>Undo this {owner}</ActionButton>
  );
  return (
    <Section title="Changes" actions={changes.isUndone ? <Badge tone="info">undone</Badge> : undo}>
      <Notice>{work.error}</Notice>
      <Preview text={changes.preview} />
    </Section>
  );
}
