import { jsonValid } from './files.js';
import { detectUnclosedScript, htmlCompleteSniff, htmlGameSniff, inlineJsBytes } from './html.js';
import { parseCsv, parseMarkdownTable } from './tables.js';

/** Whether the text is rows of data: a JSON list of objects, a Markdown table, or CSV or TSV with a header. */
export function dataTableSniff(text: string): boolean {
  if (jsonValid(text).ok) {
    const value: unknown = JSON.parse(text.trim());
    return Array.isArray(value) && value.length > 0 && value.every((row) => typeof row === 'object' && row !== null);
  }
  if (parseMarkdownTable(text)?.rows.length) return true;
  const [header = [], ...rows] = parseCsv(text);
  return header.length > 1 && rows.length > 0 && rows.every((row) => row.length === header.length);
}

/** What keeps `content` from passing the sniff `nonempty`, `json-valid`, `html-complete`, `html-game` or `data-table`. */
export function explainSniff(name: string, content: string): string {
  const passes = `It passes ${name}.`;
  if (content.trim() === '') return 'It is empty. Write its content.';
  if (name.startsWith('html-') && detectUnclosedScript(content).unclosed)
    return 'A <script> is never closed, so the page was probably cut off. Finish it and add </script>.';
  switch (name) {
    case 'nonempty':
      return passes;
    case 'json-valid':
      return jsonValid(content).ok ? passes : `It is not valid JSON: ${jsonValid(content).error}`;
    case 'html-complete':
      return htmlCompleteSniff(content) ? passes : 'It has no </body> or </html>. Write the page to its end.';
    case 'html-game':
      if (htmlGameSniff(content)) return passes;
      return htmlGameSniff(content, 0)
        ? `It has only ${inlineJsBytes(content)} bytes of inline JavaScript. Write the game's logic.`
        : 'It has no <canvas>, <svg> or animation loop. Add what the game is drawn on.';
    case 'data-table':
      return dataTableSniff(content)
        ? passes
        : 'It is not a table. Write CSV with a header and rows of the same width, a Markdown table, or a JSON list of objects.';
    default:
      return `There is no sniff ${name}.`;
  }
}
