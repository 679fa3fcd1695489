import { isIrreversible } from '../../../sdk/effects.js';
import { messageOf, ToolError } from '../../../sdk/errors.js';
import type { Ending } from '../../agent/agent-table.js';
import type { OpenCall } from '../../agent/conversation.js';
import { AgentLoop, type CallOutcome } from '../../agent/loop.js';
import { type ChatModel, ContextOverflow } from '../../agent/model/chat-model.js';
import type { NumberedStep, Step } from '../../agent/steps.js';
import { bytesIn, combined, type FileChange, requireFit } from '../file-changes.js';
import type { Assignment } from '../protocol.js';
import type { HubLine } from './hub-line.js';
import type { Route } from './routing.js';
import type { LocalOutcome, Workplace } from './workplace.js';

/** In base64, that fills one HTTP message. */
const maxDeliveryBytes = 24 * 1024 ** 2;

/** Runs `work` and stores its result, or returns the result that an earlier worker stored. */
export type DurableStep = <Result>(name: string, work: () => Promise<Result>) => Promise<Result>;

/**
 * The agent loop with each outside event as a durable step. A worker that takes a run over replays it from the start:
 * stored steps rebuild the conversation and the files, and the first missing one is where it goes on.
 */
export class DurableLoop {
  /** Steps that the hub has not been told of, after the `told` that it has. */
  private untold: Step[] = [];
  private told = 0;
  private heard = 0;
  private seq = 0;
  private isMoreDue = false;
  /** Once hooks have held, all calls are made at the hub. It stays so, since the checkout falls behind. */
  private isHooked = false;
  private undelivered: { changes: FileChange[]; artifacts: FileChange[] } = { changes: [], artifacts: [] };

  constructor(
    private readonly step: DurableStep,
    private readonly hub: HubLine,
    private readonly place: Workplace,
  ) {}

  async run({ system, tools, limits }: Assignment, model: ChatModel, signal: AbortSignal): Promise<Ending> {
    const ending = await new AgentLoop({
      ...{ system, tools, limits, signal },
      stored: [],
      model: async (request) => {
        const result = await this.step('model', () => model(request).catch(asValue));
        if ('kind' in result) return result;
        throw new (result.isOverflow ? ContextOverflow : ToolError)(result.failure);
      },
      store: (step) => {
        this.untold.push(step);
        return this.numbered(step);
      },
      receive: () => this.exchange(),
      awaitMail: async () =>
        this.isMoreDue &&
        this.step('wait', () => this.hub.ask('awaitMail', { key: `mail ${this.seq}`, heard: this.heard })),
      // One at a time, since a replay must meet the steps in the order in which they were stored.
      onlyReads: () => false,
      call: (call) => this.call(call),
      emit() {},
    })
      .run()
      .catch((error: unknown): Ending => {
        if (!(error instanceof ToolError)) throw error;
        return { status: 'failed', answer: error.message };
      });

    const { text, isError } = await this.deliver('end');
    const status = isError && ending.status === 'done' ? 'failed' : ending.status;
    return { status, answer: text ? `${ending.answer}\n\n[${text}]` : ending.answer };
  }

  private async exchange(): Promise<NumberedStep[]> {
    const progress = { from: this.told, steps: this.untold, heard: this.heard };
    const { messages, isMoreDue, isHooked } = await this.step('exchange', () => this.hub.ask('exchange', progress));
    this.isHooked ||= isHooked;
    this.isMoreDue = isMoreDue;
    this.told += this.untold.length;
    this.untold = [];
    this.heard += messages.length;
    return messages.map((message) => this.numbered(message));
  }

  private async call(call: OpenCall): Promise<CallOutcome> {
    const route: Route = this.isHooked ? { place: 'hub', deliversFirst: true } : this.place.routeOf(call);
    if (route.place === 'checkout') return this.callHere(call, route);
    const delivery = route.deliversFirst ? await this.deliver(call.key) : undefined;
    if (delivery?.isError)
      return {
        text: `${call.tool} was not called, since it needs your changes at the hub. ${delivery.text}`,
        isError: true,
      };
    const outcome = await this.step('hub call', () => this.hub.ask('call', call));
    this.isHooked ||= outcome.isHooked;
    return outcome;
  }

  private async callHere(call: OpenCall, { entry }: Extract<Route, { place: 'checkout' }>): Promise<CallOutcome> {
    const { hub, place } = this;
    // File changes are lost with a worker, so only a call that reaches beyond the files needs this mark.
    const begunBy = entry.effects.some(isIrreversible) ? await this.step('intent', async () => hub.claim) : hub.claim;
    let isReplayed = true;
    const outcome = await this.step('call', (): Promise<LocalOutcome> => {
      isReplayed = false;
      return begunBy === hub.claim ? place.call(call, entry) : place.giveUp(call, entry);
    });
    if (isReplayed) await place.restore(outcome);
    this.undelivered.changes.push(...outcome.changes);
    this.undelivered.artifacts.push(...outcome.artifacts);
    return outcome;
  }

  private async deliver(when: string): Promise<CallOutcome> {
    const delivery = { changes: combined(this.undelivered.changes), artifacts: combined(this.undelivered.artifacts) };
    if (delivery.changes.length + delivery.artifacts.length === 0) return { text: '', isError: false };
    const outcome = await this.step('deliver', async () => {
      try {
        requireFit(bytesIn([...delivery.changes, ...delivery.artifacts]), maxDeliveryBytes, "The run's changes");
        return await this.hub.ask('deliver', { key: `delivery ${when}`, ...delivery });
      } catch (error) {
        return { text: messageOf(error), isError: true };
      }
    });
    if (!outcome.isError) this.undelivered = { changes: [], artifacts: [] };
    return outcome;
  }

  private numbered(step: Step): NumberedStep {
    return { ...step, seq: ++this.seq };
  }
}

/** A stored error would come back without its class. */
function asValue(error: unknown): { failure: string; isOverflow: boolean } {
  return { failure: messageOf(error), isOverflow: error instanceof ContextOverflow };
}
