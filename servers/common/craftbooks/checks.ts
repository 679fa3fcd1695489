import * as z from 'zod';

export const sniffSchema = z.enum(['nonempty', 'json-valid', 'html-complete', 'html-game', 'data-table']);

const file = z.string().min(1);
const texts = z.array(z.string());
const amount = z.number().min(0);
const label = z.string().optional();
const flags = z.string().optional();
const flag = z.boolean().optional();
const minRows = amount.optional();
const claim = z.looseObject({ pattern: z.string(), label });

function check<Kind extends string, Fields extends z.ZodRawShape>(kind: Kind, fields: Fields) {
  return z.looseObject({ kind: z.literal(kind), ...fields, artifact: flag, label });
}

/** What a gate tests without a script. With `artifact`, the files are artifacts and not the workspace's. */
export const checkSchema = z.discriminatedUnion('kind', [
  check('minBytes', { file, bytes: amount }),
  check('totalMinBytes', { files: texts, bytes: amount }),
  check('fileCount', { ext: texts, min: amount, dir: z.string().optional(), verifyImageBytes: flag }),
  check('cssMinBytes', { file: file.optional(), bytes: amount }),
  check('sniff', { file, sniff: sniffSchema }),
  check('contains', { file, pattern: z.string(), flags }),
  check('notContains', { file, pattern: z.string(), flags }),
  check('jsonPathEquals', { file, path: z.string(), value: z.unknown() }),
  check('jsParses', { file: file.optional() }),
  check('htmlLint', { file }),
  check('esmImports', { file }),
  check('sourceParses', { file }),
  check('nodeRuns', { file, timeoutMs: amount.max(60_000).optional() }),
  check('csvShape', {
    file,
    requiredColumns: texts.optional(),
    exactColumns: texts.optional(),
    minRows,
    consistentColumns: flag,
    allowedValues: z.record(z.string(), texts).optional(),
  }),
  check('tableShape', { file, requiredColumns: texts.optional(), minRows }),
  check('recordSchema', {
    file,
    fields: z.array(z.looseObject({ name: z.string(), type: z.string().optional(), required: flag })),
    allowExtraFields: flag,
    minRows,
    uniqueBy: z.string().optional(),
    format: z.enum(['auto', 'json', 'csv']).optional(),
  }),
  check('citationsResolve', {
    file,
    pattern: z.string().optional(),
    flags,
    minCitations: amount.optional(),
    corpus: texts.optional(),
  }),
  check('valueGrounding', {
    file,
    facts: z.array(z.looseObject({ id: z.string(), label, required: texts, forbidden: texts.optional() })),
    normalizeDigits: flag,
  }),
  check('valuesSubsetOf', { file, sourceFiles: texts, pattern: z.string(), flags, minMatches: amount.optional() }),
  check('unsupportedClaims', {
    file,
    sourceFiles: texts,
    patterns: z.array(z.union([claim, z.string().transform((pattern): z.output<typeof claim> => ({ pattern }))])),
    flags,
    maxViolations: amount.optional(),
  }),
  check('markdownHeadingsMatch', { file, outlineFile: file, outlineArtifact: flag }),
  check('planStructure', {
    file,
    minRows,
    ownerRoster: texts.optional(),
    requireEarlierOnly: flag,
    doneWhenMinChars: amount.optional(),
  }),
  check('judge', {
    file,
    rubric: z.string(),
    sourceFiles: texts.optional(),
    requireEvidence: flag,
    advisory: flag,
    timeoutMs: amount.optional(),
  }),
  check('researchEvidence', {
    tools: texts,
    sourcePath: z.string().optional(),
    minSuccessful: amount.optional(),
    externalOptional: flag,
  }),
  check('corpusCoverage', { file, corpusDir: z.string() }),
  check('corpusBatches', { file, corpusDir: z.string() }),
]);

export type Check = z.output<typeof checkSchema>;
export type Sniff = z.output<typeof sniffSchema>;
