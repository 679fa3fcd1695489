import { fileURLToPath } from 'node:url';
import { type InputRequiredResult, inputRequired } from '@modelcontextprotocol/server';
import * as z from 'zod';
import { isAccidentalFolder, realFolder } from '../host/workspaces.js';
import type { Endpoint } from './endpoint.js';
import type { Exchange } from './exchange.js';

/** Some clients declare roots and never answer. */
const rootsTimeoutMs = 3000;

const rootsSchema = z.object({ roots: z.array(z.object({ uri: z.string() })) });

/** Takes the client's first root as the workspace. For a modern client that takes a round trip, which is returned. */
export async function settleWorkspace(
  endpoint: Endpoint,
  exchange: Exchange,
): Promise<InputRequiredResult | undefined> {
  const { send, inputResponses } = exchange.context.mcpReq;
  let response: unknown = inputResponses?.roots;
  if (exchange.capabilities.roots && exchange.era === 'legacy') {
    response = await send({ method: 'roots/list' }, { timeout: rootsTimeoutMs }).catch(() => undefined);
  } else if (exchange.capabilities.roots && !inputResponses) {
    return inputRequired({ inputRequests: { roots: inputRequired.listRoots() } });
  }
  endpoint.adoptFolder(
    rootsSchema
      .safeParse(response)
      .data?.roots.map(({ uri }) => toFolder(uri))
      .find(Boolean),
  );
  return undefined;
}

function toFolder(uri: string): string | undefined {
  try {
    const folder = realFolder(fileURLToPath(uri));
    return isAccidentalFolder(folder) ? undefined : folder;
  } catch {
    return undefined;
  }
}
