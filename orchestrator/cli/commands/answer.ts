import { redactCredentials } from '../../../policy/redaction.js';
import { ToolError } from '../../../sdk/errors.js';
import { describeApproval } from '../../pipeline/approval-text.js';
import { answerApproval, requirePending } from '../../pipeline/consent.js';
import { parseReply } from '../../pipeline/replies.js';
import type { Services } from '../../pipeline/services.js';
import type { Approval } from '../../store/approvals.js';
import type { Command, Report } from '../command.js';
import { hasTerminal, Terminal } from '../terminal.js';

const noQuestions = 'No question waits for an answer.';

export const questions: Command = {
  usage: ['questions  List what agents have asked you'],
  maxArguments: 0,
  run: ({ services }) => listQuestions(services),
};

export const answer: Command = {
  usage: [
    'answer ID TEXT  Answer a question: with a choice, its number, several with commas, or your own words',
    'answer [ID]  Be asked that question, or each open one, on the terminal; gezel deny ID declines one',
  ],
  maxArguments: Number.POSITIVE_INFINITY,
  async run({ services, positionals: [id, ...words] }) {
    if (id === undefined && !hasTerminal()) return listQuestions(services);
    const answered: string[] = [];
    for (const asked of id === undefined ? services.store().approvals.questions() : [requirePending(services, id)]) {
      const given = await answerTo(services, asked, words.join(' '));
      if (given) answered.push(answerApproval(services, asked.id, given, 'user').id);
    }
    return {
      json: { answered },
      text: answered.length > 0 ? `Answered ${answered.join(', ')}.` : 'Nothing was answered.',
      failed: id !== undefined && answered.length === 0,
    };
  },
};

async function answerTo(services: Services, asked: Approval, typed: string): ReturnType<Terminal['askApproval']> {
  if (!asked.question) throw new ToolError(`${asked.id} is not a question. Review it with: gezel approve ${asked.id}`);
  if (typed !== '') return { decision: 'reply', reply: parseReply(asked.question, typed) };
  return Terminal.use('gezel answer without TEXT', (terminal) => terminal.askApproval(services, asked));
}

function listQuestions({ store, credentials }: Services): Report {
  const open = store().approvals.questions();
  const clean = (text: string): string => redactCredentials(text, credentials);
  return {
    json: open.map(({ id, preview, question, caller, workspace, expiresAt }) => ({
      ...{ id, question: clean(preview), ...question, choices: question?.choices.map(clean) },
      ...{ caller, workspace, expiresAt: new Date(expiresAt).toISOString() },
    })),
    text: open.map((asked) => `${asked.id}: ${describeApproval(asked, credentials)}`).join('\n\n') || noQuestions,
  };
}
