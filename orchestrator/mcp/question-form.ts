import type { ElicitRequestFormParams } from '@modelcontextprotocol/server';
import { redactCredentials } from '../../policy/redaction.js';
import type { UserQuestion, UserReply } from '../../sdk/questions.js';
import { checkReply } from '../pipeline/replies.js';

type Schema = ElicitRequestFormParams['requestedSchema'];

/** Several choices are a checkbox each, since clients from before November 2025 cannot show a list of values. */
export function questionSchema(question: UserQuestion, credentials: ReadonlySet<string>): Schema {
  const choices = question.choices.map((choice) => redactCredentials(choice, credentials));
  const properties: Schema['properties'] = {};
  if (question.multiSelect) {
    for (const [index, title] of choices.entries())
      properties[`choice${index + 1}`] = { type: 'boolean', title, default: false };
  } else if (choices.length > 0) {
    properties.choice = { type: 'string', title: 'Choice', enum: choices };
  }
  if (question.allowWriteIn)
    properties.answer = { type: 'string', title: choices.length > 0 ? 'In your own words' : 'Answer' };
  const names = Object.keys(properties);
  return { type: 'object', properties, required: names.length === 1 ? names : [] };
}

/** Undefined for a form that came back empty or with what it did not offer. */
export function replyIn(
  content: Readonly<Record<string, unknown>>,
  question: UserQuestion,
  credentials: ReadonlySet<string>,
): UserReply | undefined {
  const isPicked = (choice: string, index: number): boolean =>
    content[`choice${index + 1}`] === true || content.choice === redactCredentials(choice, credentials);
  const text = typeof content.answer === 'string' ? content.answer.trim() : '';
  const reply = { choices: question.choices.filter(isPicked), text: text || undefined };
  try {
    checkReply(question, reply);
    return reply;
  } catch {
    return undefined;
  }
}
