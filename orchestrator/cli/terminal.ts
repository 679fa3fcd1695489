import { createInterface } from 'node:readline';
import { describeGrant } from '../../policy/grants.js';
import { messageOf, ToolError } from '../../sdk/errors.js';
import type { UserQuestion } from '../../sdk/questions.js';
import { lazy } from '../../servers/common/lazy.js';
import { describeApproval, showControlCharacters } from '../pipeline/approval-text.js';
import type { Answer } from '../pipeline/consent.js';
import { parseReply } from '../pipeline/replies.js';
import type { Services } from '../pipeline/services.js';
import type { Approval } from '../store/approvals.js';

export function hasTerminal(): boolean {
  return process.stdin.isTTY === true;
}

/** One reader for the whole process, so that no line that was typed ahead is lost between two questions. */
const input = lazy(() => {
  const state = { lines: [] as string[], isClosed: false, onLine: (): void => {} };
  const reader = createInterface({ input: process.stdin, terminal: false });
  reader.on('line', (line) => {
    state.lines.push(line);
    state.onLine();
  });
  reader.on('close', () => {
    state.isClosed = true;
    state.onLine();
  });
  return state;
});

/** Nothing at the end of the input. A later question takes the place of one that is still open, which gets nothing. */
export function readLine(prompt: string): Promise<string | undefined> {
  const state = input();
  state.onLine();
  if (hasTerminal()) process.stderr.write(prompt);
  if (state.lines.length > 0 || state.isClosed) return Promise.resolve(state.lines.shift());
  return new Promise((resolve) => {
    state.onLine = () => {
      state.onLine = () => {};
      resolve(state.lines.shift());
    };
  });
}

/** Questions to the person at the terminal. They go to stderr, so that stdout holds only the result. */
export class Terminal {
  /** `what` says what needs the person, for the error where there is none. */
  static async use<Result>(what: string, work: (terminal: Terminal) => Promise<Result>): Promise<Result> {
    if (!hasTerminal())
      throw new ToolError(
        `${what} needs a terminal, because only a person may answer. Run it yourself, in one.`,
        'denied',
      );
    return work(new Terminal());
  }

  show(text: string): void {
    process.stderr.write(`${text}\n`);
  }

  /** Empty at the end of the input. */
  async ask(question: string): Promise<string> {
    return ((await readLine(`${question} `)) ?? '').trim();
  }

  async confirm(question: string): Promise<boolean> {
    return /^y(es)?$/i.test(await this.ask(`${question} [y/N]`));
  }

  /** Undefined leaves the approval pending. With `always`, a yes is for good. */
  async askApproval(services: Services, approval: Approval, always = false): Promise<Answer | undefined> {
    const text = describeApproval(approval, services.credentials);
    if (approval.question) return this.askQuestion(text, approval.question);
    this.show(`\n${process.stderr.hasColors?.() ? colourDiff(text) : text}\n`);
    const grants = approval.grants.map(describeGrant).join(', ');
    if (always && !grants) this.show('This kind of call asks each time, so the approval is for this one only.');
    const choices = !grants
      ? 'y = yes'
      : always
        ? `y = yes, and from now on ${grants}`
        : `y = once, a = always ${grants}`;
    const [, word = '', reason] =
      (await this.ask(`Approve ${approval.id}? (${choices}, n [reason] = refuse, Enter = later)`)).match(
        /^(\w*)\W*(.+)?/,
      ) ?? [];
    if (/^no?$/i.test(word)) return { decision: 'refuse', reason };
    if (reason) return undefined;
    if (/^y(es)?$/i.test(word)) return { decision: always ? 'always' : 'once' };
    return /^a(lways)?$/i.test(word) ? { decision: 'always' } : undefined;
  }

  private async askQuestion(text: string, question: UserQuestion): Promise<Answer | undefined> {
    const { choices, multiSelect, allowWriteIn } = question;
    const ways = [choices.length > 0 && (multiSelect ? 'numbers' : 'a number'), allowWriteIn && 'your own words'];
    this.show(`\n${text}\n`);
    for (;;) {
      const typed = await this.ask(`Your answer (${ways.filter(Boolean).join(' or ')}, Enter = later):`);
      if (typed === '') return undefined;
      try {
        return { decision: 'reply', reply: parseReply(question, typed) };
      } catch (error) {
        this.show(showControlCharacters(messageOf(error)));
      }
    }
  }
}

function colourDiff(text: string): string {
  return text.replace(/^[-+].*/gm, (line) => `\u001b[${line.startsWith('+') ? 32 : 31}m${line}\u001b[0m`);
}
