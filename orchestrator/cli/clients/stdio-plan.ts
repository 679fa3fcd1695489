import { messageOf } from '../../../sdk/errors.js';
import { realFolder } from '../../host/workspaces.js';
import { listings, namedToolsets } from '../commands/serve.js';
import type { Invocation } from '../invocation.js';
import { hasTerminal, Terminal } from '../terminal.js';
import { type Plan, stdioEntry } from './entries.js';
import { type ClientId, clients } from './known-clients.js';

interface Choices {
  readonly folder?: string;
  readonly allowed: readonly string[];
}

export async function planForStdio(invocation: Invocation, id: ClientId): Promise<Plan> {
  const { services, positionals } = invocation;
  const given = { folder: invocation.text('workspace') && invocation.folder, allowed: [...invocation.allowed] };
  const { folder, allowed } = id === 'claude-desktop' ? await chooseForDesktop(invocation, given) : given;
  const options = {
    workspace: folder,
    role: invocation.text('role'),
    allow: allowed.join(','),
    tools: invocation.choice('tools', listings),
  };
  const args = [
    'serve',
    ...(namedToolsets({ services, positionals: positionals.slice(1) }) ?? []),
    ...Object.entries(options).flatMap(([name, value]) => (value ? [`--${name}`, value] : [])),
  ];
  const otherwise =
    id === 'claude-desktop'
      ? "Gezel's own default folder; name yours with --workspace"
      : 'the folder that it is started in';
  const notes = [
    `Workspace: ${folder ?? otherwise}.`,
    allowed.includes('write') ? 'Edits are allowed without asking, and gezel undo reverses them.' : 'Edits ask first.',
  ];
  return { entryWith: () => stdioEntry(services, clients[id], args), settings: [], notes };
}

/** Claude Desktop has no current folder and cannot ask its user anything, so both are settled now. */
async function chooseForDesktop(invocation: Invocation, given: Choices): Promise<Choices> {
  const suggested = invocation.folder;
  if (!hasTerminal() || invocation.flag('print')) return { ...given, folder: suggested };
  return Terminal.use('Choosing a folder', async (terminal) => {
    let { folder } = given;
    while (folder === undefined) {
      const answer = await terminal.ask(`Which folder may Claude Desktop work in? [${suggested ?? "Gezel's own"}]`);
      if (answer === '') break;
      try {
        folder = realFolder(answer.replace(/^(["'])(.*)\1$/, '$2'));
      } catch (error) {
        terminal.show(messageOf(error));
      }
    }
    const question = 'Allow it to write there without asking? Otherwise each edit needs gezel approve in a terminal.';
    const grantsWrites = given.allowed.length === 0 && (await terminal.confirm(question));
    return { folder: folder ?? suggested, allowed: grantsWrites ? ['write'] : given.allowed };
  });
}
