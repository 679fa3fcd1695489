import * as z from 'zod';
import { didYouMean, ToolError } from '../../sdk/authoring.js';
import { placeholdersIn } from './placeholders.js';

const valueName = z.string().regex(/^[A-Za-z_][\w-]{0,63}$/, 'must be one word of letters, digits, _ and -');

export const chainName = z.string().regex(/^\w[\w-]{0,63}$/, 'must be one word of letters, digits, _ and -');

/** A chain's file. Its name is the file's. */
export const chainSchema = z.strictObject({
  description: z.string().max(1000).optional(),
  parameters: z
    .array(
      z.strictObject({
        name: valueName,
        description: z.string().max(500).optional(),
        default: z.unknown().optional().describe('Without one, the parameter is required'),
      }),
    )
    .max(50)
    .default([]),
  steps: z
    .array(
      z.strictObject({
        tool: z.string().min(1).max(200),
        arguments: z.record(z.string(), z.unknown()).default({}),
        id: valueName.optional().describe('Names its result. Default: step1, step2, …'),
        continueOnError: z.boolean().optional(),
      }),
    )
    .min(1)
    .max(50),
});

export type Chain = z.output<typeof chainSchema>;
export type Step = Chain['steps'][number];

export function idOf(step: Step, index: number): string {
  return step.id ?? `step${index + 1}`;
}

/** Throws unless every placeholder names a parameter or an earlier step, so that no run fails on one half-way. */
export function checkPlaceholders({ parameters, steps }: Chain): void {
  const names = [...parameters.map(({ name }) => name), ...steps.map(idOf)];
  const repeated = names.find((name, index) => names.indexOf(name) !== index);
  if (repeated) throw new ToolError(`Two parameters or steps are named ${repeated}. Rename one.`, 'invalid');

  for (const [index, step] of steps.entries()) {
    const known = names.slice(0, parameters.length + index);
    for (const { text, name, parts, problem } of placeholdersIn(step.arguments)) {
      const refuse = (why: string): ToolError => new ToolError(`Step ${index + 1} has ${text}, ${why}`, 'invalid');
      if (!known.includes(name)) {
        throw refuse(
          `but no parameter or earlier step is named ${name}.${didYouMean(name, known)} Declare it under parameters, or write \\${text} for that very text.`,
        );
      }
      const isResult = known.indexOf(name) >= parameters.length;
      if (isResult && !/^(|body|line\.-?[1-9]\d*|json(\..+)?)$/.test(parts.join('.')))
        throw refuse("but the parts of a step's result are body, line.N and json.KEY.");
      if (problem) throw refuse(problem);
    }
  }
}
