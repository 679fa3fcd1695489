import { type ProtocolEra, Server, type Tool } from '@modelcontextprotocol/server';
import type { ToolEntry } from '../../registry/manifest.js';
import type { Endpoint } from './endpoint.js';
import { Exchange } from './exchange.js';
import { callTool } from './tool-calls.js';

/**
 * The one factory: an MCP server for an endpoint, in either era of the protocol. It registers no tools, since lists
 * come from the manifest and calls go to the pipeline, so it is cheap enough to build for each request.
 */
export function createServer(endpoint: Endpoint, era: ProtocolEra): Server {
  const server = new Server(
    { name: endpoint.name, version: endpoint.services.catalog.manifest.version },
    { capabilities: { tools: {} }, instructions: endpoint.instructions() },
  );
  server.setRequestHandler('tools/list', () => ({ tools: endpoint.listedTools().map(toDefinition) }));
  server.setRequestHandler('tools/call', ({ params }, context) =>
    callTool(endpoint, new Exchange(server, era, context), params),
  );
  return server;
}

function toDefinition({ name, description, inputSchema, annotations }: ToolEntry): Tool {
  return { name, description, inputSchema: inputSchema as Tool['inputSchema'], annotations };
}
