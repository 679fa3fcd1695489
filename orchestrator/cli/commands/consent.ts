import { describeGrant } from '../../../policy/grants.js';
import { redactCredentials } from '../../../policy/redaction.js';
import { revokeGrant } from '../../actions/grants.js';
import { describeApproval } from '../../pipeline/approval-text.js';
import { answerApproval, requirePending } from '../../pipeline/consent.js';
import type { Command } from '../command.js';
import { oneOf } from '../invocation.js';
import { formatTable } from '../table.js';
import { Terminal } from '../terminal.js';

export const approvals: Command = {
  usage: ['approvals  List the calls that wait for an answer'],
  maxArguments: 0,
  run({ services }) {
    const pending = services.store().approvals.pending();
    return {
      json: pending.map(({ id, tool, preview, caller, workspace, reasons, expiresAt }) => ({
        id,
        tool,
        preview: redactCredentials(preview, services.credentials),
        caller,
        workspace,
        reasons,
        expiresAt: new Date(expiresAt).toISOString(),
      })),
      text:
        pending.map((approval) => `${approval.id}: ${describeApproval(approval, services.credentials)}`).join('\n\n') ||
        'Nothing waits for approval.',
    };
  },
};

export const approve: Command = {
  usage: [
    'approve [ID]  Review and approve a call, or each pending one; needs a terminal',
    '--always  Also grant it for the project, where that is possible',
  ],
  options: { always: { type: 'boolean' } },
  maxArguments: 1,
  run: (invocation) =>
    Terminal.use('gezel approve', async (terminal) => {
      const {
        services,
        positionals: [id],
      } = invocation;
      const answers: { id: string; decision: string }[] = [];
      for (const approval of id === undefined ? services.store().approvals.pending() : [requirePending(services, id)]) {
        const answer = await terminal.askApproval(services, approval, invocation.flag('always'));
        if (answer) answerApproval(services, approval.id, answer, 'user');
        const decision = answer?.decision === 'always' && approval.grants.length === 0 ? 'once' : answer?.decision;
        answers.push({ id: approval.id, decision: decision ?? 'pending' });
      }
      const wording: Readonly<Record<string, string>> = {
        once: 'is approved. The agent can now repeat its call.',
        always: 'is approved, and granted until you revoke it (gezel grants). The agent can now repeat its call.',
        reply: 'is answered.',
        refuse: 'is refused.',
        pending: 'is still pending.',
      };
      return {
        json: answers,
        text:
          answers.map((answer) => `${answer.id} ${wording[answer.decision]}`).join('\n') ||
          'Nothing waits for approval.',
        failed: id !== undefined && answers.some(({ decision }) => decision === 'refuse' || decision === 'pending'),
      };
    }),
};

export const deny: Command = {
  usage: ['deny ID  Refuse a call', '--reason TEXT  Tell the model why'],
  options: { reason: { type: 'string' } },
  maxArguments: 1,
  run(invocation) {
    const id = invocation.argument(0, 'ID');
    answerApproval(invocation.services, id, { decision: 'refuse', reason: invocation.text('reason') }, 'user');
    return { json: { id, decision: 'refuse' }, text: `${id} is refused.` };
  },
};

export const grants: Command = {
  usage: ['grants  List what was approved for good', 'grants revoke ID  Take a grant back'],
  maxArguments: 2,
  run(invocation) {
    const { services } = invocation;
    if (oneOf(invocation.positionals[0] ?? 'list', ['list', 'revoke'], 'gezel grants') === 'list') {
      const all = services.store().grants.list();
      return {
        json: all,
        text: formatTable(
          all.map((grant) => [grant.id, grant.project, describeGrant(grant)]),
          'No grants.',
        ),
      };
    }
    const id = invocation.argument(1, 'ID');
    return { json: { revoked: id }, text: revokeGrant(services, id) };
  },
};
