import { type AgentInfo, type AgentStatus, hasEnded } from '../../sdk/agents.js';
import type { Database, SqlValue } from '../../sdk/databases.js';
import { ToolError } from '../../sdk/errors.js';
import { shorten } from '../../sdk/wording.js';
import type { Brief } from './brief.js';
import type { Transcripts } from './transcripts.js';

export interface Agent extends AgentInfo {
  /** The agent or the outside caller that started it. */
  readonly owner: string;
  readonly brief: Brief;
  /** Those that it waits for. */
  readonly approvals: readonly string[];
  /** The process that runs it, or is going to. */
  readonly holder?: string;
  readonly heldUntil?: number;
}

export type NewAgent = Pick<Agent, 'id' | 'owner' | 'run' | 'project' | 'gezel' | 'brief'> & { readonly key: string };

export interface Ending {
  readonly status: Extract<AgentStatus, 'done' | 'stopped' | 'failed' | 'cancelled'>;
  readonly answer: string;
}

type Row = Pick<Agent, 'id' | 'owner' | 'run' | 'project' | 'gezel' | 'status' | 'turns'> & {
  brief: string;
  approvals: string;
  answer: string | null;
  activity: string | null;
  holder: string | null;
  held_until: number | null;
  updated_at: number;
};

export const isLive = `status IN ('queued', 'running', 'waiting', 'interrupted')`;
const maxActivityChars = 200;

/** One row for each agent: the truth about what has been started and how it stands. */
export class AgentTable {
  constructor(
    readonly database: Database,
    private readonly transcripts: Transcripts,
  ) {}

  /** The agent that has this key already, if there is one. */
  add({ id, key, owner, run, project, gezel, brief }: NewAgent): Agent {
    return this.database.transaction(() => {
      const [existing] = this.where('key = ?', key);
      if (existing) return existing;
      const sql = `INSERT INTO agents (id, key, owner, run, project, gezel, brief, status, updated_at)
        VALUES (?, ?, ?, ?, ?, ?, ?, 'queued', ?)`;
      this.database.run(sql, id, key, owner, run, project, gezel, JSON.stringify(brief), Date.now());
      this.transcripts.post(id, { kind: 'user', text: brief.prompt });
      return this.require(id);
    });
  }

  require(id: string): Agent {
    const [agent] = this.where('id = ?', id);
    if (!agent) throw new ToolError(`No agent ${id}. gezel sessions lists them.`, 'not-found');
    return agent;
  }

  /** Oldest first. */
  where(condition: string, ...values: SqlValue[]): Agent[] {
    return this.database.all<Row>(`SELECT * FROM agents WHERE ${condition} ORDER BY rowid`, ...values).map(toAgent);
  }

  countLive(owner: string): number {
    const sql = `SELECT count(*) AS live FROM agents WHERE owner = ? AND ${isLive}`;
    return this.database.get<{ live: number }>(sql, owner)?.live ?? 0;
  }

  /** The delegates whose answers an agent has not had yet. */
  owedTo(id: string): Agent[] {
    return this.where(`owner = ? AND ${isLive} AND brief ->> 'as' = 'delegate'`, id);
  }

  noteActivity(id: string, activity: string, turns = 0): void {
    const sql = 'UPDATE agents SET activity = ?, turns = turns + ?, updated_at = ? WHERE id = ?';
    this.database.run(sql, shorten(activity, maxActivityChars), turns, Date.now(), id);
  }

  noteApprovals(id: string, approvals: readonly string[]): void {
    this.database.run('UPDATE agents SET approvals = ? WHERE id = ?', JSON.stringify(approvals), id);
  }

  /** Only from the status that is expected. */
  move(id: string, from: AgentStatus, to: AgentStatus): boolean {
    const sql = 'UPDATE agents SET status = ?, updated_at = ? WHERE id = ? AND status = ?';
    return this.database.run(sql, to, Date.now(), id, from) > 0;
  }

  /** A delegate's answer reaches its owner in the same transaction, so it does so exactly once. */
  end(id: string, { status, answer }: Ending): void {
    this.database.transaction(() => {
      const agent = this.require(id);
      if (hasEnded(agent)) return;
      const sql = `UPDATE agents SET status = ?, answer = ?, holder = NULL, approvals = '[]', updated_at = ? WHERE id = ?`;
      this.database.run(sql, status, answer, Date.now(), id);
      if (agent.brief.as !== 'delegate' || this.where('id = ?', agent.owner).length === 0) return;
      const outcome = status === 'done' ? 'has finished, and answers' : `did not finish (${status})`;
      this.transcripts.post(agent.owner, {
        kind: 'notice',
        text: `${agent.brief.name} (${id}) ${outcome}:\n${answer}`,
      });
    });
  }

  /** The user who resumes a run says anew what it may do. */
  rebrief({ id, run }: Agent, { allowed, maxTurns }: Pick<Brief, 'allowed' | 'maxTurns'>): void {
    const sql = `UPDATE agents SET brief = json_patch(brief, ?) WHERE id = ? OR (run = ? AND ${isLive})`;
    this.database.run(sql, JSON.stringify({ allowed }), id, run);
    this.database.run(sql, JSON.stringify({ maxTurns: maxTurns ?? null }), id, null);
  }

  /** Makes an agent that has ended ready to go on. */
  reopen(id: string): void {
    const sql = `UPDATE agents SET status = 'queued', answer = NULL, updated_at = ? WHERE id = ? AND NOT ${isLive}`;
    this.database.run(sql, Date.now(), id);
  }
}

/** Field by field, since spreading a row takes several times as long, and a wait reads many. */
function toAgent(row: Row): Agent {
  const brief: Brief = JSON.parse(row.brief);
  return {
    id: row.id,
    owner: row.owner,
    run: row.run,
    project: row.project,
    gezel: row.gezel,
    status: row.status,
    turns: row.turns,
    prompt: brief.prompt,
    brief,
    approvals: JSON.parse(row.approvals),
    answer: row.answer ?? undefined,
    activity: row.activity ?? undefined,
    holder: row.holder ?? undefined,
    heldUntil: row.held_until ?? undefined,
    updatedAt: row.updated_at,
  };
}
