import type * as z from 'zod';
import { ToolError } from '../../../sdk/errors.js';
import { explainIssue } from '../../config/schema-issues.js';
import type { Desk } from '../desk.js';
import { type Received, type RequestName, requests } from '../requests.js';
import { approvalHandlers } from './approvals.js';
import { credentialHandlers } from './credentials.js';
import type { Handlers } from './handlers.js';
import { historyHandlers } from './history.js';
import { policyHandlers } from './policy.js';
import { scriptHandlers } from './scripts.js';
import { serverHandlers } from './servers.js';
import { taskHandlers } from './tasks.js';
import { toolsetHandlers } from './toolsets.js';

const handlers: Handlers = {
  ...approvalHandlers,
  ...historyHandlers,
  ...toolsetHandlers,
  ...serverHandlers,
  ...policyHandlers,
  ...credentialHandlers,
  ...taskHandlers,
  ...scriptHandlers,
};

const schemas: { readonly [Name in RequestName]: z.ZodType<Received<Name>> } = requests;

export function answerRequest(name: string, body: unknown, desk: Desk): unknown {
  if (!isRequestName(name)) throw new ToolError('The console has no such request. Reload the page.', 'not-found');
  return answerNamed(name, body, desk);
}

function answerNamed<Name extends RequestName>(name: Name, body: unknown, desk: Desk): unknown {
  const parsed = schemas[name].safeParse(body);
  if (!parsed.success) throw new ToolError(explainIssue(parsed.error, schemas[name], body).message, 'invalid');
  return handlers[name](parsed.data, desk);
}

function isRequestName(name: string): name is RequestName {
  return Object.hasOwn(requests, name);
}
