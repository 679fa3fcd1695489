import * as z from 'zod';
import { defineTool, lineNumber, read, workspacePath } from '../../../sdk/authoring.js';
import { viewDocument } from '../../common/convert/view.js';

export const readDocAsMarkdown = defineTool({
  name: 'read_doc_as_markdown',
  description:
    'Read a docx, pdf, pptx, xlsx, csv, eml, mbox or html file as Markdown, with its tables, notes and chart data. A long one says where to continue. To find a document, use search_docs.',
  input: z.object({
    path: workspacePath,
    pages: z.string().max(200).optional().describe('PDF pages or slides: "1-3,7"'),
    startLine: lineNumber.optional(),
    endLine: lineNumber.optional(),
    startColumn: lineNumber.optional(),
    password: z.string().max(200).optional().describe('For a PDF'),
  }),
  effects: ({ path }) => [read(path)],
  run: (args, context) => viewDocument(context, args, context.outputChars),
});
