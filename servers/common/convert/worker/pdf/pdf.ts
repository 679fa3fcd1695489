import { setImmediate } from 'node:timers/promises';
import type { PDFDocumentProxy } from 'pdfjs-dist';
import { messageOf } from '../../../../../sdk/errors.js';
import type { WorkerJob } from '../../../../../sdk/workers.js';
import type { Conversion, ConvertOptions, Facts } from '../../document.js';
import { limits } from '../../limits.js';
import { heading, joinBlocks, listItem, oneLine } from '../../markdown.js';
import { selectPages } from '../../page-ranges.js';
import { damaged, Unreadable } from '../../unreadable.js';
import { blocksByLayout } from './layout.js';
import { type PageText, readPageText } from './page-text.js';
import { openPdf } from './pdfjs.js';
import { hasCorruptStream, requireBoundedStreams } from './streams.js';
import { blocksByTags } from './tags.js';
import { Typography } from './typography.js';
import { requireClosedObjects } from './unclosed-objects.js';

type Job = Pick<WorkerJob, 'signal' | 'progress'>;

interface Page extends PageText {
  readonly number: number;
  /** Why it could not be read. */
  readonly fault?: string;
}

export async function convertPdf(bytes: Buffer, options: ConvertOptions, job?: Job): Promise<Conversion> {
  requireBoundedStreams(bytes);
  requireClosedObjects(bytes);
  const task = await openPdf(bytes, options);
  try {
    const pdf = await task.promise.catch((error: unknown) => {
      if (!(error instanceof Error) || error.name !== 'PasswordException') throw error;
      const fix = options.password ? 'That password is wrong.' : 'Give read_doc_as_markdown its password.';
      throw new Unreadable(`is password-protected. ${fix}`);
    });
    const pages = await readPages(pdf, selectPages(options.pages, pdf.numPages), job);
    const scans = options.ocrLanguage ? await readScans(pdf, pages, options.ocrLanguage, job) : undefined;
    if (pages.every(({ number, pieces, extras }) => pieces.length + extras.length === 0 && !scans?.get(number)))
      throw whyNoText(bytes, pages, pdf.numPages, scans !== undefined);
    const bookmarks = await pdf.getOutline().catch(() => []);
    const typography = new Typography(
      pages.flatMap(({ pieces }) => pieces),
      bookmarks ?? [],
    );
    const sections = pages.map((page) => ({
      label: `page ${page.number}`,
      markdown: joinBlocks([
        heading(2, `Page ${page.number} of ${pdf.numPages}`),
        pageMarkdown(page, typography, scans),
      ]),
    }));
    return { ...(await factsOf(pdf)), sections };
  } finally {
    await task.destroy();
  }
}

async function readPages(pdf: PDFDocumentProxy, numbers: readonly number[], job: Job | undefined): Promise<Page[]> {
  const pages: Page[] = [];
  for (const number of numbers) {
    if (pages.length % 25 === 24) job?.progress(`Reading page ${number}`, pages.length, numbers.length);
    // Lets a cancellation, or another job, in.
    await setImmediate();
    job?.signal.throwIfAborted();
    try {
      const page = await pdf.getPage(number);
      pages.push({ number, ...(await readPageText(page)) });
      page.cleanup();
    } catch (error) {
      pages.push({ number, pieces: [], extras: [], fault: messageOf(error) });
    }
  }
  return pages;
}

/** By page number, what stands for each page without a text layer. It is empty where OCR found nothing. */
async function readScans(
  pdf: PDFDocumentProxy,
  pages: readonly Page[],
  language: string,
  job: Job | undefined,
): Promise<Map<number, string>> {
  const { readScan } = await import('./scans.js');
  const scans = new Map<number, string>();
  for (const { number } of pages.filter(({ pieces, fault }) => pieces.length === 0 && !fault)) {
    if (scans.size >= limits.ocrPages) {
      scans.set(number, `[OCR reads ${limits.ocrPages} pages a call. Ask for this one with pages.]`);
      continue;
    }
    job?.signal.throwIfAborted();
    job?.progress(`Reading page ${number} by OCR`);
    const page = await pdf.getPage(number);
    const text = await readScan(page, language);
    page.cleanup();
    scans.set(number, text && `[No text layer; read by OCR, which can misread.]\n\n${text}`);
  }
  return scans;
}

function whyNoText(bytes: Buffer, pages: readonly Page[], total: number, usedOcr: boolean): Unreadable {
  const fault = pages.find((page) => page.fault)?.fault;
  if (fault || total === 0) return damaged(fault ?? 'it has no pages');
  if (hasCorruptStream(bytes)) return damaged('the content of its pages cannot be unpacked');
  const advice = usedOcr
    ? 'OCR found no text either. Check language.'
    : 'If it is scanned, give read_doc_as_markdown ocr: true.';
  return new Unreadable(`has no text layer${pages.length < total ? ' on those pages' : ''}. ${advice}`);
}

function pageMarkdown(page: Page, typography: Typography, scans?: ReadonlyMap<number, string>): string {
  const { number, pieces, tags, rulings, extras, fault } = page;
  if (fault) return `[This page is damaged: ${oneLine(fault)}]`;
  const blocks =
    (tags && blocksByTags(tags, pieces, typography, rulings)) ?? blocksByLayout(pieces, typography, rulings);
  const text =
    pieces.length > 0
      ? joinBlocks(blocks)
      : scans?.get(number) || '[No text layer on this page: it is blank, or scanned.]';
  return joinBlocks([text, ...extras.map((line) => listItem(line, 0))]);
}

async function factsOf(pdf: PDFDocumentProxy): Promise<Facts> {
  const { info } = await pdf.getMetadata().catch(() => ({ info: {} }));
  const fields = new Map(Object.entries(info));
  const field = (name: string): string => (typeof fields.get(name) === 'string' ? oneLine(fields.get(name)) : '');
  const [, year, month = '01', day = '01'] = field('CreationDate').match(/^(?:D:)?(\d{4})(\d\d)?(\d\d)?/) ?? [];
  const date = `${year}-${month}-${day}`;
  return {
    title: field('Title') || undefined,
    date: year && Date.parse(date) > 0 ? date : undefined,
    people: authorsIn(field('Author')).map((name) => ({ role: 'author', name })),
  };
}

/** A comma separates two authors only if both sides are full names; `Smith, Jo` is one. */
function authorsIn(field: string): string[] {
  return field.split(';').flatMap((entry) => {
    const names = entry.split(/,? and |,/).map(oneLine);
    return names.every((name) => name.includes(' ')) ? names : oneLine(entry) || [];
  });
}
