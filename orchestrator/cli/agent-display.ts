import { redactCredentials } from '../../policy/redaction.js';
import { shorten } from '../../sdk/wording.js';
import type { Agent } from '../agent/agent-table.js';
import type { AgentEvent } from '../agent/events.js';
import { showControlCharacters } from '../pipeline/approval-text.js';

const maxLineChars = 160;

/** Shows the agents of this process at work: the first one's words as they come, and a line for each call. */
export class AgentDisplay {
  private isMidLine = false;

  constructor(
    private readonly speech: NodeJS.WriteStream,
    private readonly credentials: ReadonlySet<string>,
  ) {}

  show({ brief }: Agent, event: AgentEvent): void {
    const isFirst = brief.as === 'foreground';
    if (event.type === 'text' && isFirst) {
      this.speech.write(this.clean(event.text));
      this.isMidLine = !event.text.endsWith('\n');
    }
    if (event.type === 'turn' && isFirst) this.endLine();
    if (event.type === 'text' || event.type === 'turn') return;

    const who = isFirst ? '' : `${'  '.repeat(brief.lineage.length)}${brief.name}: `;
    const what =
      event.type === 'call'
        ? `${event.tool} ${event.arguments}`
        : event.type === 'error'
          ? `! ${event.text}`
          : event.text;
    const line = shorten(`· ${who}${this.clean(what).replace(/\s+/g, ' ')}`, maxLineChars);
    this.endLine();
    process.stderr.write(process.stderr.hasColors?.() ? `\u001b[2m${line}\u001b[0m\n` : `${line}\n`);
  }

  endLine(): void {
    if (this.isMidLine) this.speech.write('\n');
    this.isMidLine = false;
  }

  private clean(text: string): string {
    return showControlCharacters(redactCredentials(text, this.credentials));
  }
}
