import * as z from 'zod';
import {
  count,
  defineTool,
  type Effect,
  formatBytes,
  ToolError,
  workspacePath,
  write,
} from '../../../sdk/authoring.js';
import { withBrowser } from '../../common/browser/engine.js';
import { listed, pageErrors } from '../../common/browser/findings.js';
import { needsBrowser } from '../../common/browser/program.js';
import { markUntrusted } from '../../common/untrusted.js';
import { effectsOfSource, planSource, requireFound, resolveSource, sourceArguments } from '../page-source.js';
import { refusalAdvice, refusalLines } from '../reach.js';

const input = z.object({
  ...sourceArguments,
  output: workspacePath.optional().describe('The PDF to write in the workspace. The default is path, ending in .pdf.'),
  format: z.enum(['A4', 'Letter', 'Legal', 'A3', 'A5', 'Tabloid']).default('A4'),
  landscape: z.boolean().default(false),
  margin: z
    .string()
    .regex(/^(0|\d+(\.\d+)?(mm|cm|in|px))$/, 'write a length such as 15mm, 1in or 0')
    .default('15mm'),
  pageNumbers: z.boolean().default(false),
});

type Arguments = z.output<typeof input>;

export const createPdf = defineTool({
  name: 'create_pdf',
  description:
    "Print an HTML file, HTML text or a web address to a PDF in the workspace, with its styles, images and scripts. The page's own @page size and margins win over the arguments. An existing PDF is replaced, which undo reverses.",
  input,
  argumentAliases: { html_path: 'path', htmlPath: 'path', output_path: 'output', outputPath: 'output' },
  needs: [needsBrowser],
  mayAlso: ['network', 'write'],
  effects: effectsOfSource,
  async plan(args, context) {
    const writing: Effect = write(outputOf(args));
    return { ...(await planSource(args, [...effectsOfSource(args), writing], context)), effects: [writing] };
  },
  async run(args, context) {
    const { format, landscape, margin, pageNumbers } = args;
    const output = outputOf(args);
    const { url, site } = await resolveSource(args, context);
    return withBrowser(context, { site }, async ({ worker, access, refusals }) => {
      const printed = await context.workers.run(worker, 'print', {
        access,
        url,
        format,
        landscape,
        margin,
        pageNumbers,
      });
      requireFound(url, printed.status);
      const pdf = Buffer.from(printed.pdf);
      const verb = (await context.fs.stat(output)) ? 'Replaced' : 'Created';
      await context.fs.write(output, pdf);
      const pages = pdf.toString('latin1').match(/<<\/Type \/Page\n/g)?.length ?? 0;
      const faults = [...refusalLines(refusals), ...listed('Errors', pageErrors(printed.problems, refusals))];
      const warning =
        faults.length > 0
          ? ['Parts may be missing.', markUntrusted(args.path ?? args.url ?? 'the page', faults.join('\n'))]
          : [];
      return [
        `${verb} ${output}: ${count(pages, 'page')}, ${formatBytes(pdf.length)}.`,
        ...warning,
        ...refusalAdvice(refusals),
      ].join('\n');
    });
  },
});

function outputOf({ path, output }: Arguments): string {
  const chosen = output ?? path?.replace(/\.(x?html?|svg)([?#].*)?$/i, '.pdf');
  if (!chosen || !/\.pdf$/i.test(chosen) || chosen === path)
    throw new ToolError('Give an HTML page, and as output a workspace path that ends in .pdf.', 'invalid');
  return chosen;
}
