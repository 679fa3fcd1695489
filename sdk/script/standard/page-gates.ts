import * as checks from '../checks/index.js';
import { atLeast, fail, pass } from '../checks/result.js';
import { host } from '../host.js';
import { checkText, defineGate } from './define.js';
import { amount, flag, page, required, text } from './inputs.js';

export const checkHtmlComplete = defineGate(
  { description: 'A page closes its scripts, and its body or html.', inputs: { file: page } },
  ({ file }, workspace) =>
    checkText(workspace, file, (html) =>
      checks.htmlCompleteSniff(html) ? pass('The page is complete.') : fail(checks.explainSniff('html-complete', html)),
    ),
);

export const checkHtmlGame = defineGate(
  {
    description: 'A page has something to draw on or an animation loop, and enough JavaScript.',
    inputs: { file: page, minInlineJsBytes: amount('The least inline JavaScript.', { default: 400 }) },
  },
  ({ file, minInlineJsBytes }, workspace) =>
    checkText(workspace, file, (html) =>
      checks.htmlGameSniff(html, 0)
        ? enoughScript(file, html, minInlineJsBytes)
        : fail(checks.explainSniff('html-game', html)),
    ),
);

export const checkJsParses = defineGate(
  {
    description: "A page's inline scripts parse.",
    inputs: { file: page, minInlineJsBytes: amount('The least inline JavaScript.', { default: 0 }) },
  },
  ({ file, minInlineJsBytes }, workspace) =>
    checkText(workspace, file, (html) => {
      if (checks.detectUnclosedScript(html).unclosed) return fail(checks.explainSniff('html-complete', html));
      const { firstError } = checks.validateScriptSyntax(checks.extractInlineScripts(html));
      return firstError ? fail(`A script does not parse: ${firstError}`) : enoughScript(file, html, minInlineJsBytes);
    }),
);

export const checkCssMinBytes = defineGate(
  {
    description: 'A page has enough CSS, inline or in the stylesheets that it links.',
    inputs: { file: page, minBytes: amount('The least CSS.', required) },
  },
  ({ file, minBytes }, workspace) => checks.cssMinBytes(workspace, minBytes, file),
);

export const checkImageRefsResolve = defineGate(
  {
    description: 'A page shows an image that exists in the workspace.',
    inputs: { file: page, requireAll: flag('Every local image has to exist.', false) },
  },
  ({ file, requireAll }, workspace) =>
    checkText(workspace, file, async (html) => checks.imageRefsResolve(html, file, await workspace.list(), requireAll)),
);

export const checkPageRenders = defineGate(
  {
    description: 'A page loads in a browser without errors, and shows something.',
    inputs: { file: page, selector: text('A CSS selector of something that has to be visible.') },
  },
  ({ file, selector }, workspace) =>
    checkText(workspace, file, () => host().call<checks.CheckResult>('page.check', { path: file, selector })),
);

function enoughScript(file: string, html: string, minBytes: number): checks.CheckResult {
  return atLeast(file, checks.inlineJsBytes(html), minBytes, 'bytes of inline JavaScript');
}
