import { relativeInside } from '../../policy/wall.js';
import type { Checkpoint, Checkpoints } from '../../sdk/checkpoints.js';
import { state, write } from '../../sdk/effects.js';
import { ToolError } from '../../sdk/errors.js';
import { undoEntries } from '../host/files/undo.js';
import type { AdmittedCall } from '../pipeline/admission.js';
import type { JournalEntry } from '../store/journal.js';
import { ownerOf } from './call-agents.js';
import type { AgentHost } from './host.js';

interface Row {
  readonly name: string;
  readonly at: number;
  readonly run: string;
  readonly last_change: number;
  readonly last_step: number | null;
}

/** `ctx.checkpoints`. A checkpoint copies nothing: it is a place in the undo journal, and one in the transcript. */
export function checkpointsFor(host: AgentHost, { call, caller, permit, workspace }: AdmittedCall): Checkpoints {
  const { database } = host.table;
  const store = host.services.store();
  const owner = ownerOf(caller);
  const currentRun = call.run ?? call.id;

  function rowOf(name?: string): Row {
    permit.use(state('checkpoints'));
    const rows = database.all<Row>('SELECT * FROM checkpoints WHERE owner = ? ORDER BY at DESC, rowid DESC', owner);
    const row = rows.find((candidate) => name === undefined || candidate.name === name);
    if (row) return row;
    const known =
      rows.length > 0 ? `You have: ${rows.map((other) => other.name).join(', ')}.` : 'checkpoint_save makes one.';
    throw new ToolError(`No checkpoint${name === undefined ? '' : ` ${name}`}. ${known}`, 'not-found');
  }

  /** An outside client starts a new run after a pause, so the current one counts too. */
  const runsOf = ({ run }: Row): string[] => [...new Set([run, currentRun])];

  function changesSince(row: Row): JournalEntry[] {
    return runsOf(row)
      .flatMap((run) => store.journal.entriesOf('run', run))
      .filter(({ seq, status, area }) => seq > row.last_change && status !== 'undone' && area === 'workspace')
      .filter((entry) => pathsOf(entry).length > 0)
      .sort((left, right) => right.seq - left.seq);
  }

  function pathsOf({ step }: JournalEntry): string[] {
    const paths = step.type === 'move' ? [step.from, step.to] : [step.path];
    return paths.flatMap((path) => relativeInside(workspace.root, path) ?? []);
  }

  function describe(row: Row): Checkpoint {
    const calls = runsOf(row).flatMap((run) => [...store.audit.events({ run, from: new Date(row.at) })]);
    return {
      name: row.name,
      savedAt: new Date(row.at),
      hasConversation: row.last_step !== null,
      changedPaths: [...new Set(changesSince(row).flatMap(pathsOf))].sort(),
      irreversibleCalls: calls.filter(({ irreversible }) => irreversible).map(({ tool, id }) => `${tool} (${id})`),
    };
  }

  return {
    async save(name) {
      permit.use(state('checkpoints'));
      const lastStep = caller.agent && host.transcripts.lastStepOf(caller.agent.id);
      const sql = 'REPLACE INTO checkpoints VALUES (?, ?, ?, ?, ?, ?)';
      database.run(sql, owner, name, Date.now(), currentRun, store.journal.lastEntry(), lastStep ?? null);
      return {
        name,
        savedAt: new Date(),
        hasConversation: lastStep !== undefined,
        changedPaths: [],
        irreversibleCalls: [],
      };
    },
    find: async (name) => describe(rowOf(name)),
    async restore(name) {
      const row = rowOf(name);
      const checkpoint = describe(row);
      await undoEntries(store, call.id, () => {
        const entries = changesSince(row);
        for (const path of entries.flatMap(pathsOf)) permit.use(write(path));
        return entries;
      });
      database.transaction(() => {
        database.run('DELETE FROM checkpoints WHERE owner = ? AND last_step > ?', owner, row.last_step);
        if (caller.agent && row.last_step !== null)
          host.transcripts.post(caller.agent.id, { kind: 'rewind', to: row.last_step });
      });
      return checkpoint;
    },
  };
}
