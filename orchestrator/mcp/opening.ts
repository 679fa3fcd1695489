import type { JSONRPCMessage, ProtocolEra } from '@modelcontextprotocol/server';
import { isRecord } from '../../sdk/json.js';
import type { Endpoint } from './endpoint.js';
import { isModernEnvelope, isToken } from './plain-call.js';
import { legacyRevisions, metaKeys, modernRevision } from './protocol.js';

/**
 * The answers to the few messages that every client starts with. Loading the SDK takes as long as all the rest of a
 * start, so on stdio the client has its tools before that. Whatever is unusual is left to the SDK.
 */
export class Opening {
  era?: ProtocolEra;

  constructor(private readonly endpoint: Endpoint) {}

  /** The result for a request, an empty one for a notification, or undefined if the message is for the SDK. */
  async resultOf(message: JSONRPCMessage): Promise<object | undefined> {
    if (!('method' in message)) return undefined;
    const { method, params = {} } = message;
    if (!isRecord(params)) return undefined;
    if (!('id' in message)) return method === 'notifications/initialized' && this.era === 'legacy' ? {} : undefined;
    if (!isToken(message.id)) return undefined;
    const { _meta: meta, ...fields } = params;
    const isBare = Object.keys(fields).length === 0;
    if (meta === undefined) {
      if (method === 'initialize' && !this.era) return this.initialize(fields);
      return method === 'tools/list' && isBare && this.era === 'legacy' ? this.toolList('legacy') : undefined;
    }
    if (!isBare || this.era === 'legacy' || !isRecord(meta) || !isModernEnvelope(meta)) return undefined;
    if (method === 'server/discover')
      return this.stamped({ supportedVersions: [modernRevision], ...this.endpoint.introduction() });
    if (method !== 'tools/list') return undefined;
    this.era = 'modern';
    const list = await this.toolList('modern');
    return list && this.stamped(list);
  }

  /** A list with third-party tools may wait for their servers, and other messages must not wait with it. */
  private async toolList(era: ProtocolEra): Promise<object | undefined> {
    return this.endpoint.listsThirdParty ? undefined : { tools: await this.endpoint.listTools(era) };
  }

  private initialize({ protocolVersion, capabilities, clientInfo }: Record<string, unknown>): object | undefined {
    const isUsual =
      legacyRevisions.some((revision) => revision === protocolVersion) &&
      isRecord(capabilities) &&
      Object.values(capabilities).every(isRecord) &&
      isRecord(clientInfo) &&
      [clientInfo.name, clientInfo.version].every((field) => typeof field === 'string');
    if (!isUsual) return undefined;
    this.era = 'legacy';
    return { protocolVersion, serverInfo: this.endpoint.identity, ...this.endpoint.introduction() };
  }

  private stamped(result: object): object {
    const _meta = { [metaKeys.serverInfo]: this.endpoint.identity };
    return { ...result, resultType: 'complete', ttlMs: 0, cacheScope: 'private', _meta };
  }
}
