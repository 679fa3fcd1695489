export const templateNames = ['action', 'gate', 'tools', 'blank'] as const;
export type TemplateName = (typeof templateNames)[number];

/** Each runs as it is. `name` has been checked, so it needs no quoting. */
export const templates: Readonly<Record<TemplateName, (name: string) => string>> = {
  action: (name) => `import { defineScript, gezel, type InferredInput, type InferredOutput } from 'gezel-mcp/sdk';

export const meta = defineScript({
  name: '${name}',
  description: 'Count the files in the workspace whose names end in some text.',
  inputs: {
    ending: { type: 'string', description: 'How the names end.', default: '.md' },
  },
  outputs: {
    files: { type: 'number', description: 'How many there are.' },
  },
  requires: ['workspace.read'],
});

const input = gezel.input as InferredInput<typeof meta>;
const paths = (await gezel.fs.listAll()).filter((path) => path.endsWith(input.ending));

gezel.output({ files: paths.length } satisfies InferredOutput<typeof meta>);
`,

  gate: (name) => `import { defineScript, gezel, type InferredInput } from 'gezel-mcp/sdk';
import { fileMinLines, gateResult, workspaceFromGezel } from 'gezel-mcp/sdk/checks';

export const meta = defineScript({
  name: '${name}',
  description: 'Hold a step until a file has enough lines.',
  kind: 'gate',
  inputs: {
    file: { type: 'string', description: 'A path in the workspace.', default: 'README.md' },
    minLines: { type: 'number', description: 'The fewest lines.', default: 3, integer: true },
  },
  requires: ['workspace.read'],
});

const input = gezel.input as InferredInput<typeof meta>;
const { ok, detail } = await fileMinLines(workspaceFromGezel(gezel), input.file, input.minLines);

gezel.output(gateResult(ok, detail));
`,

  tools: (name) => `import { defineScript, gezel, type InferredInput } from 'gezel-mcp/sdk';

export const meta = defineScript({
  name: '${name}',
  description: 'Search the workspace with a tool, and keep the result as an artifact.',
  inputs: {
    pattern: { type: 'string', description: 'A regular expression.', default: 'TODO' },
  },
  requires: ['network', 'artifacts.write'],
});

const input = gezel.input as InferredInput<typeof meta>;
const matches = await gezel.mcp.call('grep_files', { pattern: input.pattern });
await gezel.artifacts.write('${name}.txt', matches);

gezel.output({ artifact: '${name}.txt' });
`,

  blank: (name) => `import { defineScript, gezel } from 'gezel-mcp/sdk';

export const meta = defineScript({
  name: '${name}',
  description: 'Say here what this script does.',
  requires: [],
});

gezel.output({ ok: true });
`,
};
