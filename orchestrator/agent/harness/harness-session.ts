import type { Context } from '../../../sdk/context.js';
import { messageOf, ToolError } from '../../../sdk/errors.js';
import { type RichOutput, textOf, toRichOutput } from '../../../sdk/output.js';
import { shorten } from '../../../sdk/wording.js';
import { ownSecrets } from '../../host/exec/call-exec.js';
import { userVariables } from '../../host/exec/environment.js';
import { type AgentTools, serveAgentTools } from '../../mcp/http/agent-endpoint.js';
import type { AdmittedCall } from '../../pipeline/admission.js';
import type { Call } from '../../pipeline/call.js';
import type { Caller } from '../../pipeline/caller.js';
import { callAndWait } from '../../pipeline/inner-calls.js';
import type { Agent } from '../agent-table.js';
import { Conversation } from '../conversation.js';
import type { AgentEvent } from '../events.js';
import type { AgentHost } from '../host.js';
import { offeredTools } from '../offered-tools.js';
import { Repeats } from '../repeats.js';
import { type Step, spokenText } from '../steps.js';
import type { Harness, Sighting } from './harness.js';
import { launchHarness } from './launch.js';
import { Observations } from './observations.js';
import { promptOf } from './prompt.js';

export interface SessionSetup {
  readonly agent: Agent;
  readonly caller: Caller;
  readonly harness: Harness;
  /** As the user approved them. */
  readonly args: readonly string[];
  readonly keepsOwnTools: boolean;
  readonly system: string;
  readonly contextTokens: number;
  /** Not every harness shows its requests to the model, so `agent.maxTurns` counts its calls. */
  readonly maxCalls: number;
}

/** A harness at work, inside the call that started it. Its calls are made below that one. */
export class HarnessSession {
  /** Why it was stopped, if it reached a limit. */
  limit?: string;
  private readonly call: Call;
  private readonly repeats = new Repeats();
  private readonly observations: Observations;
  private calls = 0;

  constructor(
    private readonly host: AgentHost,
    private readonly setup: SessionSetup,
    private readonly admitted: AdmittedCall,
  ) {
    this.call = admitted.call;
    this.observations = new Observations(host.services, this.call);
  }

  /** Starts the harness for the waiting messages, and again for each answer that its delegates send. */
  async run(context: Context): Promise<string> {
    const { host, call } = this;
    const { id } = this.setup.agent;
    for (;;) {
      call.signal.throwIfAborted();
      host.transcripts.receive(id);
      const { answer, shown } = new Conversation(host.transcripts.stepsOf(id));
      if (!answer) await this.launch(context, promptOf(this.setup.system, shown));
      else if (!(await host.awaitMail(id, call))) return spokenText(answer);
    }
  }

  private async launch(context: Context, prompt: string): Promise<void> {
    const { harness, args, keepsOwnTools } = this.setup;
    const endpoint = await serveAgentTools(this.host.services, this.tools(), this.call.signal);
    const launch = {
      ...{ harness, args, endpoint, prompt },
      variables: userVariables(ownSecrets(this.host.services, this.admitted)),
      inWorkspace: keepsOwnTools,
      onSighting: (sighting: Sighting) => this.note(sighting),
    };
    try {
      this.store({ kind: 'intent', index: 0, call: this.call.id });
      const text = await launchHarness(context.exec, launch, (reason) => this.call.abort(reason));
      if (!endpoint.wasReached() && !this.setup.agent.brief.withoutTools)
        throw new ToolError(
          `${harness.title} answered without connecting to Gezel, so it had no tools. Its settings may forbid MCP servers.`,
        );
      this.store({ kind: 'assistant', parts: [{ type: 'text', text }] });
    } finally {
      await endpoint.close();
    }
  }

  private tools(): AgentTools {
    const { caller, settings } = this.admitted;
    const { catalog } = this.host.services;
    const { agent, contextTokens } = this.setup;
    const offered = agent.brief.withoutTools ? [] : offeredTools(catalog, caller, settings, contextTokens);
    const names = new Set(offered.map(({ name }) => name));
    return {
      listed: catalog.toolsOf(caller, settings).filter(({ name }) => names.has(name)),
      call: (tool, given, signal) => this.makeCall(tool, given, signal),
    };
  }

  private async makeCall(tool: string, given: unknown, signal: AbortSignal): ReturnType<AgentTools['call']> {
    const part = { type: 'tool-call', id: `call${this.calls}`, tool, arguments: JSON.stringify(given ?? {}) } as const;
    this.count(tool, part.arguments);
    const { output, isError } = await this.outcomeOf(tool, given, signal);
    const text = textOf(output);
    const warning = this.repeats.note(part, text).slice(text.length);
    // Together, since a result belongs to the step before it, and a harness makes several calls at once.
    this.host.table.database.transaction(() => {
      this.store({ kind: 'assistant', parts: [part] });
      this.store({ kind: 'result', index: 0, text, isError });
    });
    if (isError) this.emit({ type: 'error', tool, text });
    if (this.repeats.stuckOn) this.stop(`Stopped: it kept calling ${tool} and getting the same result.`);
    return { content: [...output.content, ...(warning ? toRichOutput(warning).content : [])], isError };
  }

  private async outcomeOf(
    tool: string,
    given: unknown,
    signal: AbortSignal,
  ): Promise<{ output: RichOutput; isError: boolean }> {
    try {
      if (this.setup.agent.brief.withoutTools) throw new ToolError('You have no tools. Answer from what you know.');
      const request = { caller: this.setup.caller, tool, arguments: given, signal };
      const { outcome, output } = await callAndWait(this.host.services, this.call, request);
      return { output, isError: outcome !== 'ok' };
    } catch (error) {
      return { output: toRichOutput(messageOf(error)), isError: true };
    }
  }

  private note(sighting: Sighting): void {
    if (sighting.type === 'said' && sighting.text.trim()) {
      this.emit({ type: 'text', text: sighting.text });
      this.emit({ type: 'turn' });
    }
    if (sighting.type === 'began') {
      const tool = `${this.setup.harness.program}:${sighting.tool}`;
      if (this.observations.begin(sighting.id, tool, sighting.arguments))
        this.count(`${tool} (observed)`, JSON.stringify(sighting.arguments ?? {}));
    }
    if (sighting.type === 'ended') this.observations.end(sighting.id, sighting.isError);
  }

  /** Throws past the limit. */
  private count(tool: string, given: string): void {
    const { agent, maxCalls } = this.setup;
    if (this.calls++ >= maxCalls) this.stop(`Stopped after ${maxCalls} calls (agent.maxTurns).`);
    this.call.signal.throwIfAborted();
    this.host.table.noteActivity(agent.id, `${tool} ${shorten(given, 80)}`, 1);
    this.emit({ type: 'call', tool, arguments: given });
  }

  private stop(limit: string): void {
    this.limit ??= limit;
    this.call.abort(new ToolError(limit));
  }

  /** Throws once it is ended, since another process may then have taken the agent over. */
  private store(step: Step): void {
    this.call.signal.throwIfAborted();
    this.host.transcripts.append(this.setup.agent.id, step);
  }

  private emit(event: AgentEvent): void {
    this.host.emit(this.setup.agent, event);
  }
}
