import * as z from 'zod';
import { levels } from '../../policy/levels.js';
import { policyFileSchema } from '../../policy/rules.js';
import { templateNames } from '../scripts/authoring/templates.js';

const nothing = z.object({});
const text = z.string().min(1).max(4096);
const rule = policyFileSchema.shape.rules.unwrap().element;
const source = z.string().max(1024 * 1024);
const ownScope = z.enum(['project', 'user']);
const script = z.object({ name: text, scope: z.enum([...ownScope.options, 'standard']) });
const ownScript = z.object({ name: text, scope: ownScope });
const attachment = z.object({ ref: text, stepId: text, moment: z.enum(['onEnter', 'gate', 'onExit']), name: text });
const undoable = z.object({ owner: z.enum(['call', 'run']), id: text });

const answer = z.discriminatedUnion('decision', [
  z.object({ decision: z.enum(['once', 'always']) }),
  z.object({ decision: z.literal('refuse'), reason: text.optional() }),
  z.object({
    decision: z.literal('reply'),
    reply: z.object({ picked: z.array(z.int().min(0)), text: z.string().optional() }),
  }),
]);

const historyFilter = z.object({
  text: text.optional(),
  tool: text.optional(),
  caller: text.optional(),
  outcome: z.enum(['ok', 'error', 'denied', 'pending', 'unknown']).optional(),
  hours: z.number().positive().max(1_000_000).optional(),
  allProjects: z.boolean().optional(),
  limit: z.int().min(1).max(5000).default(100),
});

/** What the page can ask, each as a POST to `/console/api/NAME`. `replies.ts` has what it gets. */
export const requests = {
  overview: nothing,
  'approvals.answer': z.object({ id: text, answer }),

  'history.list': historyFilter,
  'history.call': z.object({ id: text }),
  'history.run': z.object({ id: text }),
  'history.undo': undoable,
  'history.verify': nothing,

  'toolsets.list': z.object({ role: text.optional(), gezel: text.optional() }),
  'toolsets.hold': z.object({ role: text.optional(), gezel: text.optional(), toolset: text, isHeld: z.boolean() }),
  'servers.list': nothing,
  'servers.import': z.object({ text: z.string(), file: text.optional(), isDryRun: z.boolean() }),
  'servers.remove': z.object({ name: text }),
  'servers.trust': z.object({ name: text, hash: text }),
  'servers.check': z.object({ name: text }),
  'servers.accept': z.object({ name: text, hash: text }),

  'security.show': nothing,
  'security.level': z.object({ level: z.enum(levels) }),
  'security.thirdParty': z.object({ isOn: z.boolean() }),
  'rules.try': z.object({ rule }),
  'rules.add': z.object({ rule }),
  'rules.remove': z.object({ index: z.int().min(0), rule }),
  'grants.revoke': z.object({ id: text }),
  'secrets.set': z.object({ name: text, value: z.string() }),
  'secrets.remove': z.object({ name: text }),
  'secrets.grant': z.object({ name: text, project: text.optional(), origin: text.optional(), isGiven: z.boolean() }),
  'tokens.create': z.object({ name: text, role: text }),
  'tokens.revoke': z.object({ name: text }),

  'tasks.board': nothing,
  'tasks.show': z.object({ ref: text }),
  'tasks.status': z.object({ ref: text, status: z.enum(['active', 'paused', 'canceled']) }),
  'tasks.attach': attachment.extend({ scope: script.shape.scope, inputs: z.record(z.string(), z.unknown()) }),
  'tasks.detach': attachment.extend({ index: z.int().min(0) }),

  'scripts.list': nothing,
  'scripts.create': ownScript.extend({ template: z.enum(templateNames) }),
  'scripts.draft': ownScript.extend({ wish: text }),
  'scripts.read': ownScript,
  'scripts.save': ownScript.extend({ source, replaces: text }),
  'scripts.remove': ownScript,
  'scripts.check': ownScript.extend({ source }),
  'scripts.complete': z.object({ source, offset: z.int().min(0) }),
  'scripts.run': script.extend({ input: z.record(z.string(), z.unknown()) }),
  'scripts.runs': z.object({ name: text }),
  'scripts.trace': z.object({ id: text }),
};

export type RequestName = keyof typeof requests;
export type Sent<Name extends RequestName> = z.input<(typeof requests)[Name]>;
export type Received<Name extends RequestName> = z.output<(typeof requests)[Name]>;
