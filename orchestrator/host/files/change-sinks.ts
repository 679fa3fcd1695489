import { ToolError } from '../../../sdk/errors.js';
import type { ChangeOrigin, Journal } from '../../store/journal.js';
import type { Area } from './area.js';
import type { Change } from './changes.js';
import { fingerprint } from './path-state.js';
import { takeSteps } from './steps.js';

/** Where a call's changes go once they are checked. Called while the files are locked. */
export interface ChangeSink {
  accept(area: Area, changes: readonly Change[]): void;
}

/** Keeps nothing, and remembers what would have happened. */
export class Rehearsal implements ChangeSink {
  changes: readonly Change[] = [];

  accept(_area: Area, changes: readonly Change[]): void {
    this.changes = this.changes.concat(changes);
  }

  /** Each change with the hashes of its old and new content. An approval is bound to these. */
  signatures(): string[] {
    return this.changes.flatMap(signatureOf).sort();
  }
}

/** Makes the changes, journalled for undo. */
export class Performance implements ChangeSink {
  /** `approved` holds the signatures that the user saw, if the call had to ask. */
  constructor(
    private readonly journal: Journal,
    private readonly origin: Omit<ChangeOrigin, 'area'>,
    private readonly approved?: ReadonlySet<string>,
  ) {}

  accept(area: Area, changes: readonly Change[]): void {
    const { approved } = this;
    const unseen =
      approved && changes.find((change) => signatureOf(change).some((signature) => !approved.has(signature)));
    if (unseen)
      throw new ToolError(`${unseen.path} changed after the user approved this call. Nothing was written; call again.`);
    takeSteps(this.journal, { ...this.origin, area: area.name }, changes);
  }
}

/** New parent folders are left out: another call may make them in the meantime, to no harm. */
function signatureOf({ step }: Change): string[] {
  if (step.type === 'move') return [JSON.stringify([step.from, step.to, fingerprint(step.moved)])];
  return step.after.kind === 'dir'
    ? []
    : [JSON.stringify([step.path, fingerprint(step.before), fingerprint(step.after)])];
}
