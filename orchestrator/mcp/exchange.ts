import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type ClientCapabilities,
  type ProtocolEra,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import { redactCredentials } from '../../policy/redaction.js';
import type { Progress } from '../pipeline/call.js';

/** One request from a client. A modern client describes itself in each request, a legacy one once at the start. */
export class Exchange {
  readonly clientName: string | undefined;
  readonly capabilities: ClientCapabilities;

  constructor(
    readonly server: Server,
    readonly era: ProtocolEra,
    readonly context: ServerContext,
  ) {
    const envelope: { [CLIENT_INFO_META_KEY]?: { name: string }; [CLIENT_CAPABILITIES_META_KEY]?: ClientCapabilities } =
      context.mcpReq.envelope ?? {};
    this.clientName = (envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion())?.name;
    this.capabilities = envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities() ?? {};
  }

  /** An empty capability, from before there were modes, means forms. */
  get canShowForms(): boolean {
    const { elicitation } = this.capabilities;
    return elicitation !== undefined && (elicitation.form !== undefined || elicitation.url === undefined);
  }

  /** Undefined if the client did not ask for progress. */
  progressReporter(credentials: ReadonlySet<string>): ((progress: Progress) => void) | undefined {
    const { _meta, notify } = this.context.mcpReq;
    const progressToken = _meta?.progressToken;
    if (progressToken === undefined) return undefined;
    let progress = -1;
    return ({ message, done, total }) => {
      // The protocol wants the number to rise with every notification.
      progress = done !== undefined && done > progress ? done : progress + 1;
      const params = { progressToken, progress, total, message: redactCredentials(message, credentials) };
      notify({ method: 'notifications/progress', params }).catch(() => {});
    };
  }
}
