import type { LanguageModelV3FunctionTool } from '@ai-sdk/provider';
import type { Level } from '../../policy/levels.js';
import type { Rule } from '../../policy/rules.js';
import type { HistoryEvent } from '../../sdk/context.js';
import type { EffectKind } from '../../sdk/effects.js';
import type { Ending } from '../agent/agent-table.js';
import type { OpenCall } from '../agent/conversation.js';
import type { CallOutcome, Surroundings } from '../agent/loop.js';
import type { Message, Step } from '../agent/steps.js';
import type { Caller } from '../pipeline/caller.js';
import type { Answer } from '../pipeline/consent.js';
import type { ApprovalRequest } from '../store/approvals.js';
import type { FileChange } from './file-changes.js';

/** What goes on the queue. Whoever can read the database can therefore act as this run, and as nothing else. */
export interface Ticket {
  readonly agent: string;
  readonly token: string;
  /** The hub's, which the worker pins. */
  readonly certificate?: string;
}

/** A workspace as it was when a run began. */
export interface Snapshot {
  readonly commit?: string;
  /** What differs from the commit. Without one, every file. */
  readonly changes: readonly FileChange[];
}

/** What stays the same for every worker that a run passes through. */
export interface Assignment extends Pick<Surroundings, 'system' | 'limits'> {
  readonly model: string;
  readonly tools: readonly LanguageModelV3FunctionTool[];
  readonly caller: Omit<Caller, 'allowed' | 'folder'>;
}

/** What the hub may change while a run goes on. */
export interface Terms {
  readonly level: Level;
  readonly projectLevel?: Level;
  readonly rules: readonly Pick<Rule, 'written' | 'label'>[];
  /** Absolute paths in rules start here. */
  readonly hubWorkspace: string;
  /** What `~` stands for in rules. */
  readonly hubUserHome: string;
  readonly allowed: readonly EffectKind[];
  readonly leaseMs: number;
}

/** Of the agent, as the hub finds it when it answers. */
interface Standing {
  /** A craftbook's hooks hold for it. They see only the calls that are made at the hub. */
  readonly isHooked: boolean;
}

interface Mail {
  readonly messages: Message[];
  /** A delegate has yet to answer. */
  readonly isMoreDue: boolean;
}

export interface Delivery {
  readonly key: string;
  readonly changes: readonly FileChange[];
  readonly artifacts: readonly FileChange[];
}

/**
 * What a worker asks of the hub, as `POST /fleet/AGENT/NAME`. Each can be repeated, since a worker retries until it has
 * an answer. The slow ones answer 202 until they are done.
 */
export interface HubRequests {
  /** Any earlier worker of this run is refused from now on. */
  claim(worker: { name: string }): { assignment: Assignment; snapshot: Snapshot; terms: Terms };
  /** The snapshot's commit and its files, as a git pack. */
  objects(nothing: object): Buffer;
  heartbeat(nothing: object): Terms;
  /** Takes the steps from number `from` on, and gives the messages from number `heard` on. */
  exchange(progress: { from: number; steps: readonly Step[]; heard: number }): Mail & Standing;
  awaitMail(wait: { key: string; heard: number }): boolean;
  record(audit: { events: readonly HistoryEvent[] }): null;
  approve(
    request: Pick<ApprovalRequest, 'tool' | 'arguments' | 'preview' | 'reasons' | 'grants' | 'binding'> & {
      key: string;
    },
  ): Answer;
  /** A call of a shared toolset, or any call once hooks hold. */
  call(call: OpenCall): CallOutcome & Standing;
  deliver(delivery: Delivery): CallOutcome;
  finish(ending: Ending): null;
}

export type HubRequest = keyof HubRequests;

/** Tells apart the workers that have had one run. */
export const claimHeader = 'gezel-claim';
