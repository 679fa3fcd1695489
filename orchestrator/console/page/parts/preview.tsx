import type { VNode } from 'preact';
import { previewLines } from './preview-lines.js';

/** A diff or a command, line by line and as text. */
export function Preview({ text }: { text: string }): VNode {
  return (
    <pre class="preview">
      {previewLines(text).map(({ kind, number, content }, index) => (
        <span key={index} class={kind} data-number={number}>
          {content}
          {'\n'}
        </span>
      ))}
    </pre>
  );
}
