import { messageOf, ToolError } from '../../../../sdk/errors.js';
import type { WorkerJob } from '../../../../sdk/workers.js';
import { countLineFeeds } from '../../text/text-document.js';
import type { Conversion, ConvertedDocument, ConvertOptions, Part } from '../document.js';
import type { DocumentFormat } from '../formats.js';
import { limits } from '../limits.js';
import { damaged, requireSize, requireTextLength, Unreadable } from '../unreadable.js';
import { identify } from './identify.js';
import { convertCsv, convertHtml, convertText } from './text-formats.js';

/** Attachments of attachments are read to this depth. */
const maxNesting = 4;

export interface BytesOptions extends ConvertOptions {
  readonly job?: Pick<WorkerJob, 'signal' | 'progress'>;
  /** How many messages the content is attached inside. */
  readonly nesting?: number;
}

/** For use inside a worker. `path` gives a hint of the format, and starts each error. */
export async function convertBytes(
  bytes: Buffer,
  path: string,
  options: BytesOptions = {},
): Promise<ConvertedDocument> {
  try {
    requireSize(bytes.length, limits.fileBytes);
    const { format, conversion } = await convertByContent(bytes, path, options);
    return assemble(format, conversion);
  } catch (error) {
    if (error instanceof ToolError && !(error instanceof Unreadable)) throw error;
    throw new ToolError(`${path} ${(error instanceof Unreadable ? error : damaged(messageOf(error))).message}`);
  }
}

async function convertByContent(
  bytes: Buffer,
  path: string,
  options: BytesOptions,
): Promise<{ format: DocumentFormat; conversion: Conversion }> {
  const found = await identify(bytes, path);
  const { format } = found;
  if (options.pages && format !== 'pdf' && format !== 'pptx')
    throw new ToolError(`${path} has no fixed pages; pages is for PDF and PowerPoint files. Use startLine.`, 'invalid');
  return { format, conversion: await convertAs(found, bytes, options) };
}

/** Each format's library loads when the format is first met. */
async function convertAs(
  found: Awaited<ReturnType<typeof identify>>,
  bytes: Buffer,
  options: BytesOptions,
): Promise<Conversion> {
  switch (found.format) {
    case 'docx':
      return (await import('./docx/docx.js')).convertDocx(found.office);
    case 'xlsx':
      return (await import('./xlsx/xlsx.js')).convertXlsx(found.office);
    case 'pptx':
      return (await import('./pptx/pptx.js')).convertPptx(found.office, options.pages);
    case 'pdf':
      return (await import('./pdf/pdf.js')).convertPdf(bytes, options, options.job);
    case 'eml':
    case 'mbox': {
      const { job, nesting = 0 } = options;
      const readAttachment = async (content: Buffer, name: string): Promise<ConvertedDocument> => {
        if (nesting >= maxNesting) throw new ToolError(`${name} is attached more than ${maxNesting} messages deep.`);
        return convertBytes(content, name, { job, nesting: nesting + 1 });
      };
      return (await import('./mail/mail.js')).convertMail(bytes, found.format, { readAttachment, job });
    }
    case 'csv':
      return convertCsv(bytes);
    case 'html':
      return convertHtml(bytes);
    case 'text':
      return convertText(bytes);
  }
}

function assemble(format: DocumentFormat, { sections, ...facts }: Conversion): ConvertedDocument {
  requireTextLength(sections.reduce((total, { markdown }) => total + markdown.length, 0));
  const parts: Part[] = [];
  let line = 1;
  for (const { markdown, ...part } of sections) {
    parts.push({ ...part, line });
    line += countLineFeeds(markdown) + 2;
  }
  const markdown = sections.map((section) => section.markdown).join('\n\n');
  return { ...facts, format, parts, markdown: markdown.replace(/(?![\n\t])\p{Cc}/gu, '').toWellFormed() };
}
