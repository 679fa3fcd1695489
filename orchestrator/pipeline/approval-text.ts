import { redactCredentials } from '../../policy/redaction.js';
import type { UserQuestion } from '../../sdk/questions.js';
import type { Approval } from '../store/approvals.js';

/** What a person reads before answering, through any door. */
export function describeApproval(approval: Approval, credentials: ReadonlySet<string>): string {
  const { caller, tool, workspace, reasons, preview, question } = approval;
  const text = question
    ? [`${caller} asks, in ${workspace}`, '', describeQuestionToUser(preview, question)]
    : [
        `${caller} wants to run ${tool} in ${workspace}`,
        ...reasons.map((reason) => `Asked because: ${reason}`),
        '',
        preview,
      ];
  return showControlCharacters(redactCredentials(text.join('\n'), credentials));
}

export function describeQuestionToUser(text: string, { choices }: UserQuestion): string {
  return [text, ...choices.map((choice, index) => `  ${index + 1}. ${choice}`)].join('\n');
}

/** Escape sequences and direction overrides could make a terminal show something other than what will happen. */
export function showControlCharacters(text: string): string {
  return text.replace(
    /(?![\n\t])[\p{Cc}\u202a-\u202e\u2066-\u2069]/gu,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
}
