import type { Level } from '../../policy/levels.js';
import type { PolicyFile, Verdict } from '../../policy/rules.js';
import type { HistoryEvent } from '../../sdk/context.js';
import type { UserQuestion } from '../../sdk/questions.js';
import type { TaskNote, TaskRecord, TaskStep } from '../../sdk/script/tasks.js';
import type { ListedScript, ScriptRun } from '../../sdk/scripts.js';
import type { ServerSummary } from '../../sdk/servers.js';

export type Rule = PolicyFile['rules'][number];

/** An action's result, as a sentence. */
export interface Done {
  readonly message: string;
}

/** An approval, or with `question` an agent's question. */
export interface Waiting {
  readonly id: string;
  readonly caller: string;
  readonly tool: string;
  readonly project: string;
  readonly reasons: readonly string[];
  readonly preview: string;
  /** What "always" would grant. */
  readonly grants: readonly string[];
  readonly question?: UserQuestion;
  readonly createdAt: number;
  /** For something that the user started in the console. */
  readonly isOwn: boolean;
}

export interface Overview {
  readonly version: string;
  readonly projects: readonly { readonly id: string; readonly name: string }[];
  /** Where the console was started. */
  readonly project: string;
  readonly waiting: readonly Waiting[];
  readonly answered: readonly HistoryEvent[];
}

export interface ToolTotals {
  readonly tool: string;
  calls: number;
  refusals: number;
  errors: number;
  timeMs: number;
}

export interface HistoryList {
  readonly events: readonly HistoryEvent[];
  readonly hasMore: boolean;
  /** The busiest tool first. */
  readonly totals: readonly ToolTotals[];
  /** Set where the totals cover only this many of the newest records. */
  readonly totalsOfNewest?: number;
  readonly callers: readonly string[];
}

export interface FileChanges {
  readonly preview: string;
  readonly isUndone: boolean;
}

export interface ToolsetView {
  readonly id: string;
  readonly summary: string;
  readonly isHeld: boolean;
  readonly isThirdParty: boolean;
  readonly tools: readonly {
    readonly name: string;
    readonly description: string;
    readonly effects: readonly string[];
    readonly lacks?: string;
  }[];
}

export interface ServerView extends ServerSummary {
  readonly target: string;
  readonly isRemovable: boolean;
  /** Set while it waits for the user's trust. */
  readonly untrusted?: Review;
}

/** Something for the user to read. Their yes comes back with the hash, and holds only for that. */
export interface Review {
  readonly text: string;
  readonly hash: string;
}

export interface Security {
  readonly level: Level;
  readonly verdicts: readonly { readonly effect: string; readonly byLevel: Readonly<Record<string, string>> }[];
  readonly rules: readonly Rule[];
  /** The workspace's own policy file. */
  readonly workspace: { readonly level?: Level; readonly rules: readonly Rule[] };
  readonly thirdParty: boolean;
  readonly grants: readonly { readonly id: string; readonly project: string; readonly text: string }[];
  readonly secrets: readonly {
    readonly name: string;
    readonly updatedAt: string;
    readonly masked: boolean;
    readonly grants: readonly { readonly project: string; readonly origin?: string }[];
  }[];
  readonly tokens: readonly { readonly name: string; readonly role: string; readonly workspace: string }[];
  readonly roles: readonly string[];
  /** Files that cannot be read, each with its line. */
  readonly problems: readonly string[];
}

export interface TrialChange {
  readonly event: HistoryEvent;
  readonly before: Verdict;
  readonly after: Verdict;
  /** The call itself would go as before, and only some files that it came across would not. */
  readonly isPartial: boolean;
}

export interface Trial {
  readonly tried: number;
  readonly changed: number;
  readonly examples: readonly TrialChange[];
}

export interface Completion {
  readonly label: string;
  readonly kind: string;
  readonly signature?: string;
  readonly documentation?: string;
}

export interface TypeProblem {
  readonly from: number;
  readonly to: number;
  readonly message: string;
}

export interface ScriptCheck {
  readonly errors: readonly string[];
  readonly warnings: readonly string[];
  readonly typeProblems: readonly TypeProblem[];
}

export interface ScriptText {
  readonly source: string;
  readonly hash: string;
}

export interface StepView extends TaskStep {
  readonly owner: string;
  readonly scripts: Readonly<Record<'onEnter' | 'gate' | 'onExit', readonly string[]>>;
  readonly gate?: {
    readonly result: 'untried' | 'rejected' | 'passed' | 'skipped';
    readonly checks: readonly string[];
    readonly attempts: number;
    readonly maxAttempts: number;
    readonly rejection?: string;
  };
}

export interface TaskView extends Pick<TaskRecord, 'ref' | 'num' | 'title' | 'status' | 'description' | 'outcomes'> {
  readonly pausedBecause?: string;
  readonly steps: readonly StepView[];
}

/** One agent's or client's `todowrite` list. */
export interface Checklist {
  readonly owner: string;
  readonly updatedAt: number;
  readonly items: readonly { readonly content: string; readonly status: string }[];
}

export interface Replies {
  overview: Overview;
  'approvals.answer': Done;

  'history.list': HistoryList;
  'history.call': { readonly event: HistoryEvent; readonly changes?: FileChanges };
  'history.run': { readonly events: readonly HistoryEvent[]; readonly isCut: boolean; readonly changes?: FileChanges };
  'history.undo': Done;
  'history.verify': { ok: true; records: number; head: string } | { ok: false; problem: string };

  'toolsets.list': {
    readonly roles: readonly string[];
    readonly gezels: readonly { readonly id: string; readonly name: string; readonly role: string }[];
    readonly toolsets: readonly ToolsetView[];
  };
  'toolsets.hold': Done;
  'servers.list': {
    readonly isEnabled: boolean;
    readonly servers: readonly ServerView[];
    readonly problems: readonly string[];
  };
  'servers.import': Done & { readonly imported: readonly string[] };
  'servers.remove': Done;
  'servers.trust': Done;
  'servers.check': Done & { readonly review?: Review };
  'servers.accept': Done;

  'security.show': Security;
  'security.level': Done;
  'security.thirdParty': Done;
  'rules.try': Trial;
  'rules.add': Done;
  'rules.remove': Done;
  'grants.revoke': Done;
  'secrets.set': Done;
  'secrets.remove': Done;
  'secrets.grant': Done;
  'tokens.create': Done & { readonly token: string };
  'tokens.revoke': Done;

  'tasks.board': { readonly tasks: readonly TaskView[]; readonly isCut: boolean; readonly lists: readonly Checklist[] };
  'tasks.show': { readonly task: TaskView; readonly notes: readonly TaskNote[] };
  'tasks.status': Done;
  'tasks.attach': Done;
  'tasks.detach': Done;

  'scripts.list': { readonly scripts: readonly ListedScript[]; readonly canDraft: boolean };
  'scripts.create': Done;
  'scripts.draft': Done;
  'scripts.read': ScriptText;
  'scripts.save': Done & ScriptText;
  'scripts.remove': Done;
  'scripts.check': ScriptCheck;
  'scripts.complete': readonly Completion[];
  'scripts.run': { readonly id: string };
  'scripts.runs': readonly Pick<ScriptRun, 'id' | 'startedAt' | 'status'>[];
  'scripts.trace': ScriptRun;
}
