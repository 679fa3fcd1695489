export interface PreviewLine {
  readonly kind: 'text' | 'file' | 'hunk' | 'same' | 'added' | 'removed';
  readonly number?: number;
  readonly content: string;
}

/**
 * Sorts a preview's lines for colouring. None is dropped or changed, so a command that is made to look like a diff
 * hides nothing.
 */
export function previewLines(text: string): PreviewLine[] {
  let [oldLine, oldLeft, newLine, newLeft] = [0, 0, 0, 0];
  return text.split('\n').map((content): PreviewLine => {
    const hunk = content.match(/^@@ -(\d+),(\d+) \+(\d+),(\d+) @@$/);
    if (hunk) {
      [oldLine = 0, oldLeft = 0, newLine = 0, newLeft = 0] = hunk.slice(1).map(Number);
      return { kind: 'hunk', content };
    }
    if (oldLeft > 0 && content.startsWith('-')) {
      oldLeft--;
      return { kind: 'removed', number: oldLine++, content };
    }
    if (newLeft > 0 && content.startsWith('+')) {
      newLeft--;
      return { kind: 'added', number: newLine++, content };
    }
    if (newLeft > 0 && content.startsWith(' ')) {
      oldLeft--;
      newLeft--;
      oldLine++;
      return { kind: 'same', number: newLine++, content };
    }
    // A diff that was cut short ends here.
    if (!content.startsWith('\\')) [oldLeft, newLeft] = [0, 0];
    return { kind: /^(---|\+\+\+) /.test(content) ? 'file' : 'text', content };
  });
}
