/** Short ways to describe the inputs of standard scripts. */

type Described<Type, More> = { readonly type: Type; readonly description: string } & More;

export const required = { required: true } as const;

export function text<const More = unknown>(description: string, more?: More): Described<'string', More> {
  return Object.assign({ type: 'string', description } as const, more);
}

export function amount<const More = unknown>(description: string, more?: More): Described<'number', More> {
  return Object.assign({ type: 'number', description } as const, more);
}

export function json<const More = unknown>(description: string, more?: More): Described<'json', More> {
  return Object.assign({ type: 'json', description } as const, more);
}

export function flag(description: string, preset: boolean): Described<'boolean', { default: boolean }> {
  return { type: 'boolean', description, default: preset };
}

export function choice<const Value extends string, const More>(
  description: string,
  values: readonly Value[],
  more: More,
): Described<'choice', { options: { value: Value }[] } & More> {
  return { type: 'choice', description, options: values.map((value) => ({ value })), ...more };
}

export const file = text('A path in the workspace.', required);
export const page = text('An HTML file in the workspace.', { default: 'index.html' });
export const pattern = text('A regular expression.', required);
export const stripMarkdown = flag('Leave out code blocks and markup.', true);
