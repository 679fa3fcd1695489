import * as z from 'zod';
import { count, defineTool, readState, shorten, ToolError } from '../../../sdk/authoring.js';
import { artifactPath as inArtifacts } from '../artifact-path.js';
import { markUntrusted } from '../untrusted.js';
import { type PageElement, parseSnapshot, searchElements } from './element-search.js';
import { newestSnapshot, visitOf } from './snapshots.js';

export const findPageElement = defineTool({
  name: 'browser_find_page_element',
  description:
    "Find a button, link or field by description in the snapshot that browse_web saved. Gives each match's role, name and the ref that a browse_web step takes. Use it when the page is too long to read. It starts no browser.",
  input: z.object({
    description: z.string().min(1).max(500).describe('Such as "email field" or "delete button for Alice".'),
    role: z.string().max(40).optional().describe('Only this ARIA role, such as button, link or textbox.'),
    artifactPath: z.string().max(4096).optional().describe('A saved snapshot. The default is the newest.'),
    maxResults: z.int().min(1).max(20).default(5),
  }),
  effects: () => [readState('artifacts')],
  async run({ description, role, artifactPath, maxResults }, context) {
    const { artifacts } = context;
    const path = artifactPath
      ? inArtifacts(artifactPath)
      : (visitOf(context).snapshotPath ?? (await newestSnapshot(artifacts)));
    if (!path) throw new ToolError('There is no page snapshot yet. Open the page with browse_web first.', 'not-found');
    const elements = parseSnapshot((await artifacts.read(path)).toString());
    if (elements.length === 0)
      throw new ToolError(`${path} has no elements with a ref. Give a snapshot that browse_web saved.`);

    const candidates = role ? elements.filter((element) => element.role === role.toLowerCase()) : elements;
    const matches = searchElements(candidates, description);
    const shown = matches.slice(0, maxResults);
    if (shown.length > 0)
      return `${shown.length} of ${count(matches.length, 'match', 'matches')} in ${path}:\n${markUntrusted(path, shown.map(describe).join('\n'))}`;
    const roles = [...new Set(elements.map((element) => element.role))].sort();
    return `Nothing in ${path} matches. Try the words that the page shows. Its roles are: ${roles.join(', ')}.`;
  },
});

function describe({ role, name, text, details, states, ref, parent }: PageElement): string {
  const label = shorten(name || text || details.trim(), 120);
  const place = [parent?.name, parent?.parent?.name].find((outer) => outer && outer !== name);
  const marks = [...states, `ref=${ref}`].map((mark) => `[${mark}]`).join(' ');
  return `${role} ${JSON.stringify(label)} ${marks}${place ? ` in ${JSON.stringify(shorten(place, 80))}` : ''}`;
}
