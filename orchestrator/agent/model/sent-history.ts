import type { LanguageModelV3FunctionTool as Tool } from '@ai-sdk/provider';
import type { NumberedStep } from '../steps.js';

/** So many of the latest turns may still change in how they are shown: the cache mark moves, and pictures go. */
export const openTurns = 3;

interface WireMessage {
  readonly role: string;
}

export interface PartialRequest {
  /** For the provider's client to translate. */
  readonly steps: readonly NumberedStep[];
  /** Once they have been sent, only the first, so that the client still sets what goes with tools. */
  readonly tools: Tool[];
  /** Puts the earlier messages and the tools back into the body that it made. */
  complete(body: string): Buffer;
}

/**
 * The tools and the start of a conversation, as the bytes that the provider was sent. Each request holds the
 * whole conversation, and translating all of it again would make every turn slower than the last.
 */
export class SentHistory {
  /** JSON messages, each followed by a comma. */
  private bytes = Buffer.alloc(0);
  private stepCount = 0;
  /** The conversation's first step, and the one after those kept. Another in either place means a summary or a rewind. */
  private bounds: readonly (NumberedStep | undefined)[] = [];
  /** The body's field for these tools, followed by a comma. */
  private readonly toolBytes = new WeakMap<readonly Tool[], Buffer>();

  requestFor(all: readonly NumberedStep[], offered: readonly Tool[]): PartialRequest {
    if (all[0] !== this.bounds[0] || all[this.stepCount] !== this.bounds[1]) {
      this.bytes = Buffer.alloc(0);
      this.stepCount = 0;
    }
    const { bytes, stepCount } = this;
    const steps = all.slice(stepCount);
    const sentTools = this.toolBytes.get(offered);
    const complete = (body: string): Buffer => {
      const { messages, tools, ...fields }: { messages: WireMessage[]; tools?: unknown } = JSON.parse(body);
      const toolBytes = sentTools ?? Buffer.from(tools ? `"tools":${JSON.stringify(tools)},` : '');
      this.toolBytes.set(offered, toolBytes);
      const system = messages.splice(0, messages[0]?.role === 'system' ? 1 : 0);
      const settled = messages.splice(0, startOfOpenTurns(messages.map(({ role }) => role)));
      this.bytes = Buffer.concat([bytes, Buffer.from(withCommas(settled))]);
      this.stepCount = stepCount + startOfOpenTurns(steps.map(({ kind }) => kind));
      this.bounds = [all[0], all[this.stepCount]];
      return Buffer.concat([
        Buffer.from(`${JSON.stringify(fields).slice(0, -1)},`),
        toolBytes,
        Buffer.from(`"messages":[${withCommas(system)}`),
        this.bytes,
        Buffer.from(`${JSON.stringify(messages).slice(1)}}`),
      ]);
    };
    return { steps, tools: offered.slice(0, sentTools ? 1 : undefined), complete };
  }
}

/** In both formats, each of the model's turns is one message. */
function startOfOpenTurns(speakers: readonly string[]): number {
  return speakers.flatMap((speaker, index) => (speaker === 'assistant' ? index : [])).at(-openTurns) ?? 0;
}

function withCommas(messages: readonly WireMessage[]): string {
  return messages.map((message) => `${JSON.stringify(message)},`).join('');
}
