import { describeGrant } from '../../../policy/grants.js';
import { ToolError } from '../../../sdk/errors.js';
import { type Answer, answerApproval, requirePending } from '../../pipeline/consent.js';
import { checkReply } from '../../pipeline/replies.js';
import type { Approval } from '../../store/approvals.js';
import type { Desk } from '../desk.js';
import type { Waiting } from '../replies.js';
import type { Received } from '../requests.js';
import { firstOf } from './first-of.js';
import type { HandlersOf } from './handlers.js';
import { shownText } from './shown-text.js';

const answerKinds = ['consent.approved', 'consent.denied', 'question.answered'];
const shownAnswers = 6;
/** The overview is asked for at every change, so it must not read through a long history. */
const searchedRecords = 5000;

const confirmations: Readonly<Record<Answer['decision'], string>> = {
  once: 'Allowed once.',
  always: 'Allowed, and granted until you revoke it.',
  refuse: 'Refused.',
  reply: 'Answered.',
};

export const approvalHandlers: HandlersOf<'overview' | 'approvals'> = {
  overview(_input, desk) {
    const { approvals, audit, projects } = desk.services.store();
    const { project } = desk.workspace;
    const waiting = [...approvals.pending(), ...approvals.questions()];
    return {
      version: desk.services.catalog.manifest.version,
      projects: projects.list().map(({ id, name }) => ({ id, name })),
      project,
      waiting: waiting.sort((left, right) => left.createdAt - right.createdAt).map((each) => toWaiting(each, desk)),
      answered: firstOf(audit.events({ kinds: answerKinds, amongNewest: searchedRecords }), shownAnswers),
    };
  },

  'approvals.answer'({ id, answer }, { services }) {
    const approval = requirePending(services, id);
    answerApproval(services, id, toAnswer(answer, approval), 'user via console');
    return { message: confirmations[answer.decision] };
  },
};

function toWaiting(approval: Approval, { services, ownApprovals }: Desk): Waiting {
  const { id, project, createdAt, question } = approval;
  const shown = (text: string): string => shownText(services, text);
  return {
    id,
    project,
    createdAt,
    caller: shown(approval.caller),
    tool: shown(approval.tool),
    reasons: approval.reasons.map(shown),
    preview: shown(approval.preview),
    grants: approval.grants.map(describeGrant).map(shown),
    question: question && { ...question, choices: question.choices.map(shown) },
    isOwn: ownApprovals.has(id),
  };
}

/** The page names choices by their place, since it may have shown them masked. */
function toAnswer(answer: Received<'approvals.answer'>['answer'], { id, question }: Approval): Answer {
  if (answer.decision !== 'reply') return answer;
  if (!question) throw new ToolError(`${id} is not a question.`, 'invalid');
  const { picked, text } = answer.reply;
  const choices = question.choices.filter((_choice, index) => picked.includes(index));
  const reply = { choices, text: text?.trim() || undefined };
  checkReply(question, reply);
  return { decision: 'reply', reply };
}
