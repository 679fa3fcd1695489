import { parse, type DefaultTreeAdapterTypes as Tree } from 'parse5';
import type { SyntaxCheck, SyntaxProblem } from './check-syntax.js';
import { findScriptProblem } from './javascript.js';
import { findJsonProblem } from './json.js';

/** Elements that a browser does not close by itself, so that a missing end tag changes the page. */
const mustClose = new Set(
  'script style title textarea div span section article main nav header footer form table ul ol a button select canvas h1 h2 h3 h4 h5 h6'.split(
    ' ',
  ),
);

export function checkHtmlFile(text: string): SyntaxCheck[] {
  let cutOff: SyntaxProblem | undefined;
  const document = parse(text, {
    sourceCodeLocationInfo: true,
    onParseError({ code, startLine }) {
      if (code === 'eof-in-tag' || code === 'eof-in-comment')
        cutOff = { line: startLine, message: `the file ends inside a ${code.slice('eof-in-'.length)}` };
    },
  });
  const elements = [...elementsOf(document)];
  const unclosed = elements.findLast(({ tagName, sourceCodeLocation: place, namespaceURI }) => {
    return mustClose.has(tagName) && namespaceURI.endsWith('xhtml') && place && !place.endTag;
  });
  const neverClosed = unclosed && {
    line: unclosed.sourceCodeLocation?.startLine ?? 1,
    message: `<${unclosed.tagName}> is never closed`,
  };
  const scripts = elements.filter(({ tagName }) => tagName === 'script');
  return [
    { name: 'HTML tags are closed', problem: cutOff ?? neverClosed },
    { name: 'inline scripts parse', problem: scripts.map(findInlineProblem).find((problem) => problem) },
  ];
}

function* elementsOf(parent: Tree.ParentNode): Generator<Tree.Element> {
  for (const node of parent.childNodes) {
    if (!('tagName' in node)) continue;
    yield node;
    yield* elementsOf(node);
  }
}

function findInlineProblem(script: Tree.Element): SyntaxProblem | undefined {
  const [body] = script.childNodes;
  if (!body || !('value' in body) || body.value.trim() === '') return undefined;
  const type = script.attrs.find(({ name }) => name === 'type')?.value.toLowerCase() ?? '';
  const isScript = /^(|module|(text|application)\/javascript)$/.test(type);
  const isJson = /json$|^importmap$/.test(type);
  const problem = isScript ? findScriptProblem(body.value) : isJson ? findJsonProblem(body.value, false) : undefined;
  return problem && { ...problem, line: (problem.line ?? 1) + (body.sourceCodeLocation?.startLine ?? 1) - 1 };
}
