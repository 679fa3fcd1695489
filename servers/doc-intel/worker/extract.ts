import { cut, messageOf, shorten, type WorkerJob } from '../../../sdk/authoring.js';
import type { ConvertedDocument, Part } from '../../common/convert/document.js';
import { limits } from '../../common/convert/limits.js';
import { convertBytes } from '../../common/convert/worker/convert-bytes.js';
import type { IndexedFile } from '../../common/index/worker/indexer.js';
import type { Passage } from '../../common/search/collection.js';
import { passagesOf } from '../../common/search/passages.js';
import { isPlaceholder } from '../entities/names.js';
import type { Role } from '../entities/roles.js';
import { dateInName, statedDate } from './dates.js';
import { namesInText } from './parties.js';

const maxTitleChars = 120;
const maxNameChars = 120;
/** What the converter puts at the top of a page. Indexed, it would make each page a match for `page` and a number. */
const pageHeading = /^## Page \d+ of \d+/;

export interface Mention {
  readonly role: Role;
  readonly name?: string;
  readonly address?: string;
  readonly line: number;
}

export interface IndexedPart extends Omit<Part, 'people'> {
  readonly isMessage: boolean;
  readonly passages: readonly Passage[];
  readonly mentions: readonly Mention[];
}

export interface Extract {
  readonly parts: readonly IndexedPart[];
  /** Where the indexed text ends, if the document goes on. */
  readonly cutAtLine?: number;
}

export async function extract(file: IndexedFile, job: WorkerJob): Promise<Extract> {
  const document = await convert(file, job);
  const text = cut(document.markdown, limits.indexedChars);
  const lines = text.split('\n');
  const isMessage = document.format === 'eml' || document.format === 'mbox';
  // A file's properties often keep the date of the template that it was made from.
  const date = (isMessage ? undefined : statedDate(text)) ?? dateInName(file.path) ?? document.date;
  const name = file.path.replace(/\.[^./]+$/, '');
  const named = new Set<string>();

  const parts = document.parts.map(({ people = [], ...part }, position): IndexedPart => {
    const { line } = part;
    const end = document.parts[position + 1]?.line ?? lines.length + 1;
    const markdown = lines.slice(line - 1, end - 1).join('\n');
    const title = part.title ?? document.title;
    const inFields = [...people, ...(position === 0 ? (document.people ?? []) : [])].map((one) => ({ ...one, line }));
    if (isMessage) named.clear();
    // The first place is enough for a name that stands on each page of a contract.
    const inText = namesInText(markdown)
      .filter(({ role, name }) => named.size < named.add(`${role} ${name}`).size)
      .map((mention) => ({ ...mention, line: line + mention.line - 1 }));
    return {
      ...part,
      title: title && shorten(title, maxTitleChars),
      date: part.date ?? date,
      isMessage,
      passages: passagesOf(markdown.replace(pageHeading, ''), name).map((passage) => ({
        ...passage,
        line: line + (passage.line ?? 1) - 1,
      })),
      mentions: [...inFields, ...inText].filter(namesSomeone),
    };
  });
  return { parts, cutAtLine: text.length < document.markdown.length ? lines.length : undefined };
}

function namesSomeone({ name = '', address = '' }: Mention): boolean {
  return Math.max(name.length, address.length) <= maxNameChars && (address !== '' || !isPlaceholder(name));
}

/** The index names the file beside its problem, so the error keeps only the cause. */
async function convert({ path, bytes }: IndexedFile, job: WorkerJob): Promise<ConvertedDocument> {
  const deadline = AbortSignal.timeout(limits.timeoutMs);
  try {
    return await convertBytes(bytes, path, { job: { signal: deadline, progress() {} } });
  } catch (error) {
    job.signal.throwIfAborted();
    if (deadline.aborted) throw new Error(`it took more than ${limits.timeoutMs / 1000} s`);
    const message = messageOf(error).replace(path, 'it');
    throw new Error(message.replace(/\. .*/s, ''));
  }
}
