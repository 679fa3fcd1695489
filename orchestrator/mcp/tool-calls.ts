import type { CallToolResult, InputRequiredResult } from '@modelcontextprotocol/server';
import { settingsOrDefaults } from '../config/settings.js';
import type { CallResult } from '../pipeline/call.js';
import { askLegacyClient, askModernClient, takeModernAnswer } from './elicitation.js';
import type { Endpoint } from './endpoint.js';
import type { Exchange } from './exchange.js';
import { settleWorkspace } from './roots.js';

/** A file that keeps changing under its approval is not asked about for ever. */
const maxQuestions = 4;

/** Takes a `tools/call` through the pipeline, asking the client's user where the client can. */
export async function callTool(
  endpoint: Endpoint,
  exchange: Exchange,
  params: { name: string; arguments?: unknown },
): Promise<CallToolResult | InputRequiredResult> {
  const rootsRequest = endpoint.wantsRoots ? await settleWorkspace(endpoint, exchange) : undefined;
  if (rootsRequest) return rootsRequest;

  const { services } = endpoint;
  const { signal } = exchange.context.mcpReq;
  const caller = endpoint.callerFor(exchange.clientName);
  const request = {
    caller,
    tool: params.name,
    arguments: params.arguments,
    onProgress: exchange.progressReporter(services.credentials),
  };
  const { jobAfterMs } = settingsOrDefaults(services.settings).limits;
  const attempt = (): Promise<CallResult> => services.jobs.resultOrJob(request, jobAfterMs, signal);

  if (exchange.era === 'modern') {
    const alreadyShown = await takeModernAnswer(services, exchange, request);
    const result = await attempt();
    const asks = result.approval && result.approval.id !== alreadyShown && exchange.canShowForms;
    return asks ? askModernClient(services, exchange, request, result.approval) : toMcpResult(result);
  }

  let result = await attempt();
  for (let asked = 0; result.approval && exchange.canShowForms && asked < maxQuestions; ) {
    // The steps of a script or chain each get their question.
    if (result.approval.tool === result.tool) asked++;
    if (!(await askLegacyClient(services, exchange, result.approval))) break;
    result = await attempt();
  }
  return toMcpResult(result);
}

/** The one place where MCP results are built. The SDK validates the blocks. */
function toMcpResult({ output, outcome }: CallResult): CallToolResult {
  const content = output.content as CallToolResult['content'];
  return outcome === 'ok' ? { ...output.extra, content } : { ...output.extra, content, isError: true };
}
