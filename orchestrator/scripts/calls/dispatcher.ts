import { redactCredentials } from '../../../policy/redaction.js';
import { codeOf, messageOf } from '../../../sdk/errors.js';
import { CredentialError } from '../../../sdk/net.js';
import { textOf } from '../../../sdk/output.js';
import type { ScriptCall, ScriptRun } from '../../../sdk/scripts.js';
import { shorten } from '../../../sdk/wording.js';
import type { NestedRequest } from '../../pipeline/call.js';
import type { Caller } from '../../pipeline/caller.js';
import { callAndWait } from '../../pipeline/inner-calls.js';
import type { PrivateTool } from '../../pipeline/private-tools.js';
import type { Reply } from '../guest/protocol.js';
import type { ScriptingCall } from '../scripting-call.js';
import type { Script } from '../source/script.js';
import { hostCalls } from './every-call.js';
import type { HostCall, OwnCall } from './host-call.js';
import { standardCalls } from './standard-calls.js';

const maxTracedCalls = 5000;
const summaryChars = 160;
/** Enough of a long text that a credential which straddles the cut is still recognised. */
const scannedChars = 4096;

type Arguments = Record<string, unknown>;
type Answer = Omit<Reply, 'id'> & { readonly text?: string };

/** Answers one script's calls: it checks the capability, sends the call through the pipeline and keeps the trace. */
export class Dispatcher {
  private readonly calls: Promise<ScriptCall>[] = [];
  private callsLeftOut = 0;
  private readonly caller: Caller;
  /** For methods that a declared capability covers, even where only some toolsets are served. */
  private readonly callerOfAnyToolset: Caller;

  constructor(
    private readonly scripting: ScriptingCall,
    private readonly script: Script,
    private readonly run: ScriptRun,
    private readonly signal: AbortSignal,
  ) {
    this.caller = { ...scripting.admitted.caller, takesWholeOutput: true };
    this.callerOfAnyToolset = { ...this.caller, toolsets: undefined };
  }

  async answer(method: string, args: Arguments): Promise<Omit<Reply, 'id'>> {
    const at = new Date().toISOString();
    const began = performance.now();
    const answering = this.dispatch(method, args).catch((error: unknown) => refusal(messageOf(error), 'FAILED'));
    const traced = ({ text, error }: Answer): ScriptCall => ({
      at,
      kind: method,
      argsSummary: this.summary(JSON.stringify(args)),
      outputSummary: text && this.summary(text),
      durationMs: Math.round(performance.now() - began),
      error: error && this.summary(error.message),
    });
    if (this.calls.length < maxTracedCalls) this.calls.push(answering.then(traced));
    else this.callsLeftOut++;
    const { value, error } = await answering;
    return { value, error };
  }

  /** In the order in which the calls were made, once all have ended. */
  async trace(): Promise<Pick<ScriptRun, 'calls' | 'callsLeftOut'>> {
    return { calls: await Promise.all(this.calls), callsLeftOut: this.callsLeftOut || undefined };
  }

  private async dispatch(method: string, args: Arguments): Promise<Answer> {
    const { meta, isStandard } = this.script;
    const table = isStandard && Object.hasOwn(standardCalls, method) ? standardCalls : hostCalls;
    const call = Object.hasOwn(table, method) ? table[method] : undefined;
    if (!call) return refusal(`This version of Gezel has no gezel.${method}.`, 'FAILED');

    const needed = [...call.requires, ...(call.alsoRequires?.(args) ?? [])];
    const undeclared = needed.find((capability) => !meta.requires?.includes(capability));
    if (undeclared)
      return refusal(
        `gezel.${method} needs the capability ${undeclared}. Add it to meta.requires.`,
        'CAPABILITY_DENIED',
      );

    let cause: unknown;
    const request =
      'tool' in call
        ? {
            tool: `gezel.${method}`,
            arguments: args,
            privateTool: privateToolOf(method, call, (error) => (cause = error)),
          }
        : call.forward(args);
    const { outcome, output } = await this.throughPipeline(request, method === 'mcp.call');
    const text = textOf(output);
    if (outcome !== 'ok') return refusal(text, codeFor(method, call, outcome === 'denied', cause));
    return { text, value: call.returns === 'json' ? JSON.parse(text) : call.returns === 'text' ? text : undefined };
  }

  private throughPipeline(request: NestedRequest, isScoped: boolean): ReturnType<typeof callAndWait> {
    const { services, admitted } = this.scripting;
    const caller = isScoped ? this.caller : this.callerOfAnyToolset;
    return callAndWait(services, admitted.call, { ...request, caller, run: this.run.undoRun, signal: this.signal });
  }

  private summary(text: string): string {
    return shorten(redactCredentials(text.slice(0, scannedChars), this.scripting.services.credentials), summaryChars);
  }
}

function refusal(message: string, code: string | undefined): Answer {
  return { error: { message, code } };
}

/** The pipeline keeps only an error's text, and a script also needs its kind. */
function privateToolOf(method: string, { tool, like }: OwnCall, onError: (error: unknown) => void): PrivateTool {
  const run: typeof tool.run = (args, context) =>
    tool.run(args, context).catch((error: unknown) => {
      onError(error);
      throw error;
    });
  return { like, tool: { ...tool, name: `gezel.${method}`, description: 'A call that a script makes.', run } };
}

/** Only a missing file has no code. */
function codeFor(method: string, call: HostCall, isDenied: boolean, cause: unknown): string | undefined {
  if (cause instanceof CredentialError) return isDenied ? 'CREDENTIAL_DENIED' : 'CREDENTIAL_MISSING';
  if (isDenied) return call.whenDenied ?? 'CAPABILITY_DENIED';
  if (codeOf(cause) === 'not-found' && /^(fs|artifacts|documents)\./.test(method)) return undefined;
  return /\.read(Bytes)?$/.test(method) ? 'UNREADABLE' : 'FAILED';
}
