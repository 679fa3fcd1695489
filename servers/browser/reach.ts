import * as z from 'zod';
import { confirmed, type Effect, httpEffect } from '../../sdk/authoring.js';
import type { Refusal } from '../../sdk/page-proxy.js';
import { describeRefusals, listed } from '../common/browser/findings.js';

const hostName = /^(\*|(https?:\/\/)?([\p{L}\p{N}_.-]+|\[[\da-f:]+\])(:\d{1,5})?\/?)$/iu;

export const hostsArgument = z
  .array(z.string().regex(hostName, 'write a host such as cdn.example.com, or * for any'))
  .max(50)
  .default([])
  .describe('Further hosts that the page may load from; "*" for any. The reply names those that were refused.');

export const sendArgument = z
  .boolean()
  .default(false)
  .describe('Let the page POST to its own host and to hosts, as most forms and logins do. The user is asked.');

export function effectsOfHosts(hosts: readonly string[]): Effect[] {
  return hosts.map((host) =>
    host === '*'
      ? confirmed({ kind: 'network' }, 'the page may reach any public host that no rule forbids')
      : httpEffect('GET', host.includes('://') ? host : `http://${host}`),
  );
}

/** With `send`, each host that is reached may also be sent to. */
export function withSending(effects: readonly Effect[], send: boolean): Effect[] {
  const reached = send ? effects.filter(({ kind }) => kind === 'network') : [];
  return [...effects, ...reached.map(({ host }): Effect => ({ kind: 'send', host }))];
}

export function refusalLines(refusals: readonly Refusal[]): string[] {
  return listed('Not loaded', describeRefusals(refusals));
}

/** What to pass next time. It holds none of the page's words. */
export function refusalAdvice(refusals: readonly Refusal[], { canSend = false } = {}): string[] {
  const lacks = new Set(refusals.map((refusal) => refusal.lacks));
  return [
    ...(lacks.has('network') ? ['To load from a host that was refused, call again with it in hosts.'] : []),
    ...(lacks.has('send') && canSend ? ['To let the page send data, call again with send: true.'] : []),
  ];
}
