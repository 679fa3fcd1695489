// A toolset of your own. Name this file in settings.json:
//   { "customToolsets": ["/path/to/changelog.mjs"] }
// Then: gezel call changelog_add '{"change": "Faster start-up"}'
import { defineTool, defineToolset, read, ToolError, write, z } from 'gezel-mcp/toolset';

const file = 'CHANGELOG.md';
const heading = '## Unreleased';

const changelogList = defineTool({
  name: 'changelog_list',
  description: `List the unreleased changes in ${file}.`,
  input: z.object({}),
  effects: () => [read(file)],
  async run(_args, { fs }) {
    const [, below = ''] = (await fs.read(file)).toString().split(heading);
    return below.split('\n## ')[0].trim() || 'Nothing is unreleased.';
  },
});

const changelogAdd = defineTool({
  name: 'changelog_add',
  description: `Add one line to the unreleased changes in ${file}.`,
  input: z.object({ change: z.string().min(1).describe('What changed, as users see it') }),
  effects: () => [read(file), write(file)],
  async run({ change }, { fs }) {
    const text = (await fs.read(file)).toString();
    if (!text.includes(heading)) throw new ToolError(`${file} has no "${heading}" heading. Add one first.`, 'invalid');
    const lineEnd = text.includes('\r\n') ? '\r\n' : '\n';
    await fs.write(file, Buffer.from(text.replace(heading, () => `${heading}${lineEnd}- ${change}`)));
    return `Added to ${file}.`;
  },
});

export default defineToolset({
  id: 'changelog',
  summary: 'Keep a changelog',
  modules: [{ changelogList, changelogAdd }],
});
