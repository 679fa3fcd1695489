import type { IncomingMessage, ServerResponse } from 'node:http';
import { hasEnded } from '../../../sdk/agents.js';
import { HttpRefusal } from '../../mcp/http/refusal.js';
import { readJsonBody } from '../../mcp/http/request-body.js';
import { claimHeader, type HubRequest } from '../protocol.js';
import type { AttendedRun, Hub } from './hub.js';

/** After this a slow request is answered with 202, and the worker asks again. */
const patienceMs = 20_000;
const stillWorking = Symbol('still working');

/** Answers `POST /fleet/AGENT/NAME`. `throttle` is told whose request it is, and may refuse it. */
export async function answerWorker(
  hub: Hub,
  request: IncomingMessage,
  response: ServerResponse,
  throttle: (token: string) => void,
): Promise<void> {
  const [, agent = '', name = ''] = request.url?.match(/^\/fleet\/(\w+)\/(\w+)$/) ?? [];
  if (!hub.isTokenFor(agent, request.headers.authorization?.replace(/^Bearer /, '') ?? ''))
    throw new HttpRefusal(401, 'That is not the token of this run. Is this the hub that queued it?');
  throttle(agent);
  const body = await readJsonBody(request);
  const run = attendedRun(hub, agent);
  if (!isRequestOf(run, name))
    throw new HttpRefusal(404, `The hub knows no request ${name}. Is it older than the worker?`);

  const claim = request.headers[claimHeader];
  if (name === 'claim') run.notes.set('claim', claim);
  else if (!claim || run.notes.get('claim') !== claim) throw new HttpRefusal(410, 'Another worker has this run now.');
  run.heardAt = Date.now();

  let patience: NodeJS.Timeout | undefined;
  const outOfPatience = new Promise((resolve) => {
    patience = setTimeout(resolve, patienceMs, stillWorking);
  });
  const answer = await Promise.race([run.desk[name](Object(body)), outOfPatience])
    .catch((error: unknown) => {
      // What was cut short by the run's end, or by the hub's, is not a failure of the request.
      attendedRun(hub, agent);
      throw error;
    })
    .finally(() => clearTimeout(patience));
  if (answer === stillWorking) response.writeHead(202).end();
  else if (Buffer.isBuffer(answer)) response.writeHead(200, { 'content-type': 'application/octet-stream' }).end(answer);
  else response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(answer));
}

function attendedRun({ host, runs }: Hub, agent: string): AttendedRun {
  const run = runs.get(agent);
  if (run && !host.services.pipeline.isStopping) return run;
  if (hasEnded(host.table.require(agent))) throw new HttpRefusal(410, 'The run has ended.');
  throw new HttpRefusal(503, 'The hub is starting or stopping.');
}

function isRequestOf({ desk }: AttendedRun, name: string): name is HubRequest {
  return Object.hasOwn(desk, name);
}
