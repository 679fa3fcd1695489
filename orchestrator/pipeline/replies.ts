import { ToolError } from '../../sdk/errors.js';
import type { UserQuestion, UserReply } from '../../sdk/questions.js';
import { didYouMean } from '../../sdk/wording.js';

const maxReplyChars = 20_000;

/** Throws unless the question allows this reply. */
export function checkReply({ choices, allowWriteIn, multiSelect }: UserQuestion, reply: UserReply): void {
  const refuse = (problem: string): never => {
    throw new ToolError(problem, 'invalid');
  };
  const unknown = reply.choices.find((choice) => !choices.includes(choice)) ?? (allowWriteIn ? undefined : reply.text);
  if (unknown) refuse(`Pick from the choices, by number or by text.${didYouMean(unknown, choices)}`);
  if (reply.choices.length > 1 && !multiSelect) refuse('Pick only one of the choices.');
  if (reply.choices.length === 0 && !reply.text) refuse('The answer is empty.');
  if ((reply.text?.length ?? 0) > maxReplyChars) refuse(`An answer can have ${maxReplyChars} characters.`);
}

/** What a person typed: a choice, several with commas, their numbers, or else their own words. */
export function parseReply(question: UserQuestion, typed: string): UserReply {
  const { choices } = question;
  const fold = (text: string): string => text.normalize('NFC').trim().toLowerCase();
  const choiceFor = (word: string): string | undefined =>
    choices.find((choice) => fold(choice) === fold(word)) ??
    (/^\s*\d+\s*$/.test(word) ? choices[Number(word) - 1] : undefined);
  const words = choiceFor(typed) ? [typed] : typed.split(/^[\d\s,]+$/.test(typed) ? /[\s,]+/ : ',').filter(fold);
  const picked = words.flatMap((word) => choiceFor(word) ?? []);
  const isAllPicked = picked.length > 0 && picked.length === words.length;
  const reply = isAllPicked ? { choices: [...new Set(picked)] } : { choices: [], text: typed.trim() };
  checkReply(question, reply);
  return reply;
}
