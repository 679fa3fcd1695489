import * as z from 'zod';
import { type Draft, type Files, ToolError } from '../../../sdk/authoring.js';
import { checkSyntax, type SyntaxProblem } from '../../common/syntax/check-syntax.js';
import { decodeText } from '../../common/text/charset.js';
import { TextDocument } from '../../common/text/text-document.js';
import { unifiedDiff } from '../../common/text/unified-diff.js';

const shortDiff = { contextLines: 2, maxChars: 2500, maxLineChars: 240 };

export const partial = z.boolean().optional().describe('No warning if the file stops parsing');

export interface TextEdit {
  readonly document: TextDocument;
  /** What the caller should know about how the edit was made. */
  readonly notes?: readonly string[];
}

export interface EditedText {
  readonly path: string;
  /** Missing for a new file. */
  readonly before?: string;
  readonly after: string;
  readonly notes?: readonly string[];
}

/** Edits one file's text under its lock, and returns the reply. */
export async function editText(
  files: Files,
  target: { path: string; partial?: boolean },
  change: (document: TextDocument) => TextEdit,
): Promise<string> {
  const edited = await files.edit([target.path], (draft) => editInDraft(draft, target.path, change));
  return describeEdit(edited, target.partial);
}

/** The new text is stored in the file's own encoding, with its BOM. */
export async function editInDraft(
  draft: Draft,
  path: string,
  change: (document: TextDocument) => TextEdit,
): Promise<EditedText> {
  const decoded = await decodeText(await draft.read(path), path);
  const original = new TextDocument(decoded.text);
  const { document, notes } = change(original);
  if (document.raw === original.raw)
    throw new ToolError(`That edit leaves ${path} as it is: the old and new text are the same.`, 'invalid');
  draft.write(path, decoded.encode(document.raw));
  return { path, before: original.text, after: document.text, notes };
}

export async function describeEdit(edited: EditedText, isPartial = false): Promise<string> {
  const { path, before, after, notes = [] } = edited;
  const headline = [`${before === undefined ? 'Created' : 'Edited'} ${path}.`, ...notes].join(' ');
  const diff = before === undefined ? [] : [unifiedDiff(before, after, shortDiff)];
  return [headline, ...diff, ...(isPartial ? [] : await syntaxWarning(edited))].join('\n');
}

/** Only for an error that this edit brought. The edit stands, since a larger change may be half done. */
export async function syntaxWarning({ path, before, after }: EditedText): Promise<string[]> {
  const firstProblem = async (text: string): Promise<SyntaxProblem | undefined> =>
    (await checkSyntax(path, text)).find(({ problem }) => problem)?.problem;
  const problem = await firstProblem(after);
  if (!problem || (before && (await firstProblem(before)))) return [];
  return [
    `Warning: ${path} was saved but ${before ? 'no longer parses' : 'does not parse'}. Line ${problem.line}: ${problem.message}.`,
  ];
}
