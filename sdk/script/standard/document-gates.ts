import * as checks from '../checks/index.js';
import { fail, pass } from '../checks/result.js';
import { checkText, defineGate, listIn, optionalListIn } from './define.js';
import { amount, choice, file, flag, json, required, stripMarkdown, text } from './inputs.js';

const minRows = amount('The fewest rows.', { default: 1 });

export const checkOrderedSections = defineGate(
  {
    description: 'A Markdown file has these headings, in this order.',
    inputs: { file, sections: json('A list of headings.', required) },
  },
  (input, workspace) =>
    checkText(workspace, input.file, (content) => {
      const sections = listIn(input.sections, 'sections');
      const result = checks.requireOrderedSections(content, sections);
      if (result.ok) return pass('The sections are in order.');
      return fail(`The heading "${result.missing}" is missing or out of place. The order is: ${sections.join(', ')}.`);
    }),
);

export const checkTableShape = defineGate(
  {
    description: 'The first Markdown table in a file has these columns, types and rows.',
    inputs: { file, requiredColumns: json('A list of names.'), minRows, columnTypes: json('A type for each column.') },
  },
  (input, workspace) =>
    checkText(workspace, input.file, (content) =>
      checks.tableShape(content, {
        requiredColumns: optionalListIn(input.requiredColumns, 'requiredColumns'),
        minRows: input.minRows,
        columnTypes: Object(input.columnTypes),
      }),
    ),
);

export const checkRecordSchema = defineGate(
  {
    description: 'Every record in a JSON or CSV file has these fields.',
    inputs: {
      file,
      fields: json('A list of {name, type?, required?}.', required),
      allowExtraFields: flag('Allow fields that are not listed.', false),
      minRows: amount('The fewest records.'),
      uniqueBy: text('A field whose values must not repeat.'),
      format: choice('How to read the file.', ['auto', 'json', 'csv'], { default: 'auto' }),
    },
  },
  (input, workspace) =>
    checkText(workspace, input.file, (content) =>
      checks.recordSchema(content, { ...input, fields: listIn(input.fields, 'fields') }),
    ),
);

export const checkWordBand = defineGate(
  {
    description: "A file's word count is within a range.",
    inputs: { file, min: amount('The fewest words.'), max: amount('The most words.'), stripMarkdown },
  },
  (input, workspace) => checkText(workspace, input.file, (content) => checks.wordBand(content, input)),
);

export const checkReadingLevel = defineGate(
  {
    description: "An English text's Flesch grade and ease are within a range.",
    inputs: {
      file,
      minGrade: amount('The lowest grade.'),
      maxGrade: amount('The highest grade.'),
      minEase: amount('The lowest ease.'),
      maxEase: amount('The highest ease.'),
      stripMarkdown,
    },
  },
  (input, workspace) => checkText(workspace, input.file, (content) => checks.readingLevel(content, input)),
);

export const checkCitationsResolve = defineGate(
  {
    description: 'The paths that a file cites exist.',
    inputs: {
      file,
      pattern: text('A regular expression whose first group is a cited path.'),
      flags: text('Flags of the regular expression.', { default: 'gi' }),
      minCitations: amount('The fewest citations.', { default: 1 }),
      corpus: json('A list of the only paths and URLs that may be cited.'),
    },
  },
  (input, workspace) =>
    checks.citationsResolve(workspace, input.file, { ...input, corpus: optionalListIn(input.corpus, 'corpus') }),
);

export const checkValueGrounding = defineGate(
  {
    description: 'A file states these facts, and none of the wrong values.',
    inputs: {
      file,
      facts: json('A list of {id, label?, required, forbidden?}.', required),
      normalizeDigits: flag('Also read 1,200 as 1200.', true),
    },
  },
  (input, workspace) =>
    checkText(workspace, input.file, (content) => checks.valueGrounding(content, listIn(input.facts, 'facts'), input)),
);

export const checkNamedEntitiesConsistent = defineGate(
  {
    description: 'A file spells each name one way.',
    inputs: { file, entities: json('A list of {canonical, variants}.', required) },
  },
  (input, workspace) =>
    checkText(workspace, input.file, (content) =>
      checks.namedEntitiesConsistent(content, listIn(input.entities, 'entities')),
    ),
);

export const checkPlanStructure = defineGate(
  {
    description: 'A file has a table of ID, Task, Owner, Depends on and Done when, free of cycles.',
    inputs: {
      file,
      minRows,
      ownerRoster: json('A list of the allowed owners.'),
      requireEarlierOnly: flag('A row may depend only on rows above it.', true),
      doneWhenMinChars: amount('The shortest Done when.', { default: 12 }),
    },
  },
  (input, workspace) =>
    checkText(workspace, input.file, (content) =>
      checks.planStructure(content, { ...input, ownerRoster: optionalListIn(input.ownerRoster, 'ownerRoster') }),
    ),
);

export const checkSecurityReport = defineGate(
  {
    description: 'A security report has its sections, and each finding a real file, line, severity and remediation.',
    inputs: {
      file,
      findings: text('The JSON list of findings.', { default: 'security-review/findings.json' }),
      minThemes: amount('The fewest systemic themes.', { default: 2 }),
      themeThreshold: amount('From how many findings on themes are needed.', { default: 3 }),
    },
  },
  (input, workspace) => checks.securityReport(workspace, input.file, input),
);
