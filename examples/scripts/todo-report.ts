// Reads every source file in one run, and returns only the totals. The list itself becomes an artifact.
//   gezel script run examples/scripts/todo-report.ts --input '{"marker": "FIXME"}'
import { defineScript, gezel, type InferredInput, type InferredOutput } from 'gezel-mcp/sdk';
import { logStore } from 'gezel-mcp/sdk/stores';

export const meta = defineScript({
  name: 'todo-report',
  description: 'List the lines that hold a marker, and say how the count has moved since the last run.',
  inputs: {
    marker: { type: 'string', description: 'The word to look for.', default: 'TODO', pattern: '^\\w+$' },
  },
  outputs: {
    found: { type: 'number', description: 'How many lines hold the marker.' },
    change: { type: 'number', description: 'Since the last run; null at the first.', nullable: true },
    report: { type: 'string', description: 'The artifact that lists them.' },
  },
  requires: ['workspace.read', 'artifacts.read', 'artifacts.write'],
});

const { marker } = gezel.input as InferredInput<typeof meta>;
const sources = (await gezel.fs.listAll()).filter((path) => /\.([cm]?[jt]sx?|py|go|rs|java|md)$/.test(path));

const items: string[] = [];
for (const path of sources) {
  for (const [index, line] of (await gezel.fs.read(path)).split('\n').entries()) {
    if (line.includes(marker)) items.push(`- ${path}:${index + 1} ${line.trim()}`);
  }
}

const report = `reports/${marker}.md`;
await gezel.artifacts.write(report, `# ${marker}\n\n${items.join('\n')}\n`);

const counts = logStore(gezel.artifacts, 'reports/counts.json');
const [last] = await counts.list({ kind: marker, limit: 1 });
await counts.append({ kind: marker, data: items.length });

const change = last ? items.length - Number(last.data) : null;
gezel.output({ found: items.length, change, report } satisfies InferredOutput<typeof meta>);
