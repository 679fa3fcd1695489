import * as z from 'zod';

const onElement = ['click', 'type', 'select', 'check', 'uncheck', 'hover'] as const;
const onPage = ['navigate', 'back', 'forward', 'reload', 'press', 'scroll', 'wait', 'close'] as const;
const looking = ['text', 'screenshot', 'evaluate'] as const;

const requiredField: Readonly<Record<string, 'url' | 'text' | 'key'>> = {
  navigate: 'url',
  type: 'text',
  select: 'text',
  evaluate: 'text',
  press: 'key',
};

export const stepSchema = z
  .strictObject({
    action: z.enum([...onElement, ...onPage, ...looking]),
    ref: z
      .string()
      .regex(/^(f\d+)?e\d+$/, 'write it as the snapshot does, such as e12')
      .optional()
      .describe('The element, from the last snapshot.'),
    selector: z.string().min(1).max(2000).optional().describe('The element, by CSS or as text=Sign in.'),
    url: z.string().min(1).max(8192).optional().describe('For navigate.'),
    text: z
      .string()
      .max(100_000)
      .optional()
      .describe('What to type, select or wait for; the JavaScript to evaluate; scroll: up, down, top or bottom.'),
    key: z.string().min(1).max(100).optional().describe('To press, also after typing: Enter, Control+A.'),
    ms: z.int().min(1).max(30_000).optional().describe('How long to wait, or to wait for the element.'),
    fullPage: z.boolean().optional().describe('For screenshot.'),
    acceptDialog: z.boolean().optional().describe('Say OK to a confirm dialog. The default is Cancel.'),
  })
  .superRefine((step, { addIssue }) => {
    const field = requiredField[step.action];
    if (field && step[field] === undefined) addIssue(`${step.action} needs ${field}`);
    if (onElement.some((action) => action === step.action) && !step.ref && !step.selector)
      addIssue(`${step.action} needs ref or selector`);
  });

export type Step = z.output<typeof stepSchema>;
