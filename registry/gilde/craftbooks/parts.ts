// What the bundled books have in common.

export function paragraphs(...texts: string[]): string {
  return texts.join('\n\n');
}

export function standard(name: string, inputs: object = {}): object {
  return { name, scope: 'standard', inputs };
}

export function gate(parts: { checks?: object[]; scripts?: object[] }): object {
  return { at: 'completion', ...parts, maxAttempts: 5 };
}
