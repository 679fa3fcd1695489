import { messageOf } from '../../../../../sdk/errors.js';
import type { WorkerJob } from '../../../../../sdk/workers.js';
import type { Conversion, Section } from '../../document.js';
import { damaged } from '../../unreadable.js';
import { splitMailbox } from './mbox.js';
import { type AttachmentReader, convertMessage } from './message.js';

interface MailOptions {
  readonly readAttachment: AttachmentReader;
  readonly job?: Pick<WorkerJob, 'signal' | 'progress'>;
}

export async function convertMail(bytes: Buffer, format: 'eml' | 'mbox', options: MailOptions): Promise<Conversion> {
  const { readAttachment, job } = options;
  const head = bytes.toString('latin1', 0, 4096).replaceAll('\0', '');
  if (head.trim() === '') return { sections: [] };
  if (!/^\W*([a-z][\w-]*:|From )/im.test(head)) throw damaged('it does not start with mail headers');
  if (format === 'eml') return { sections: [await convertMessage(bytes, readAttachment)] };
  const sections: Section[] = [];
  for (const message of splitMailbox(bytes)) {
    job?.signal.throwIfAborted();
    const label = `message ${sections.length + 1}`;
    if (sections.length % 200 === 199) job?.progress(`Reading ${label}`);
    const section = await convertMessage(message, readAttachment).catch((error: unknown) => ({
      markdown: `[The ${label} is damaged: ${messageOf(error)}]`,
    }));
    sections.push({ ...section, label });
  }
  return { sections };
}
