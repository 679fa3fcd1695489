import * as z from 'zod';
import type { Context } from '../../../sdk/context.js';
import { exec } from '../../../sdk/exec.js';
import { textOf } from '../../../sdk/output.js';
import { defineTool } from '../../../sdk/tool.js';
import { quirksOf } from '../../mcp/client-quirks.js';
import type { Call } from '../../pipeline/call.js';
import type { Caller } from '../../pipeline/caller.js';
import { callAndWait, outputOf } from '../../pipeline/inner-calls.js';
import type { AgentSettings } from '../agent.settings.js';
import type { Agent, Ending } from '../agent-table.js';
import type { AgentHost } from '../host.js';
import { systemPromptOf } from '../system-prompt.js';
import { copilot } from './copilot.js';
import { longestCallMs } from './harness.js';
import { type HarnessModel, requireInstalled } from './harness-choice.js';
import { HarnessSession } from './harness-session.js';
import sandboxCopilot from './sandbox-copilot.settings.js';
import { describeUnfinished } from './unfinished.js';

export interface HarnessSetup {
  readonly agent: Agent;
  /** The agent's own. */
  readonly call: Call;
  readonly caller: Caller;
  readonly model: HarnessModel;
  readonly settings: AgentSettings;
  readonly contextTokens: number;
}

/** Has another program run the agent's loop. Starting it is a call of its own, so it waits for consent like any other. */
export async function runHarness(host: AgentHost, setup: HarnessSetup, context: Context): Promise<Ending> {
  const { agent, call, caller, model, settings, contextTokens } = setup;
  const { services } = host;
  const { harness } = model;
  const { brief } = agent;
  const stopped = settleInterrupted(host, agent, harness.title);
  if (stopped) return stopped;
  await requireInstalled(harness);

  const keepsOwnTools = harness === copilot && !brief.withoutTools && !services.configuration.section(sandboxCopilot);
  const args = harness.args({ model: model.id, keepsOwnTools });
  const system = await systemPromptOf(agent, services.home, context);
  const maxCalls = brief.maxTurns ?? settings.maxTurns;
  let session: HarnessSession | undefined;
  const tool = defineTool({
    name: 'harness',
    description: "Another program that runs an agent's loop.",
    input: z.object({ model: z.string() }),
    effects: () => [exec({ program: harness.program, args })],
    timeoutMs: () => Math.max(longestCallMs, settings.maxMinutes * 60_000),
    run: async (_args, inner) => (await session?.run(inner)) ?? '',
  });
  const outputChars = quirksOf(harness.program).outputChars ?? caller.outputChars;
  const sessionSetup = {
    agent,
    caller: { ...caller, outputChars },
    harness,
    args,
    keepsOwnTools,
    system,
    contextTokens,
    maxCalls,
  };
  const result = await callAndWait(services, call, {
    caller: { ...caller, takesWholeOutput: true },
    tool: tool.name,
    privateTool: { tool },
    arguments: { model: model.name },
    onIntent(admitted) {
      session = new HarnessSession(host, sessionSetup, admitted);
    },
  });
  // Only an interruption is left for the next attempt to find.
  if (!call.signal.aborted) noteUnfinished(host, agent);
  if (session?.limit) return { status: 'stopped', answer: session.limit };
  return { status: 'done', answer: textOf(outputOf(result)) };
}

/**
 * A harness cannot go on from the middle of its work, and starting it again could repeat a change. So only the user's
 * `--resume` does that.
 */
function settleInterrupted(host: AgentHost, agent: Agent, title: string): Ending | undefined {
  const progress = noteUnfinished(host, agent);
  if (progress === undefined) return undefined;
  if (agent.brief.isAttended) {
    host.emit(agent, {
      type: 'note',
      text: `${title} was interrupted. It starts afresh, and is told what it had done.`,
    });
    return undefined;
  }
  const answer = `${title} was interrupted, and was not started again. ${progress}\nThe user can go on with: gezel run --resume ${agent.id}`;
  return { status: 'stopped', answer };
}

/** If the harness's last start has no answer, tells the next one how far that got, and returns the same. */
function noteUnfinished({ transcripts, services }: AgentHost, { id, run }: Agent): string | undefined {
  const progress = describeUnfinished(transcripts.stepsOf(id), services.store().audit, run);
  if (progress === undefined) return undefined;
  const text = `Your last attempt ended before you had answered. ${progress}\nCheck what is done before you repeat anything.`;
  transcripts.append(id, { kind: 'notice', text });
  return progress;
}
