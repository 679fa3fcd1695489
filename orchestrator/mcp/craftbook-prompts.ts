import { existsSync, readdirSync, readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import type { Prompt } from '@modelcontextprotocol/server';
import { gilde } from '../../registry/gilde/gilde.js';
import type { FolderEntry } from '../../sdk/files.js';
import { shorten } from '../../sdk/wording.js';
import type { Craftbook } from '../../servers/common/craftbooks/schema.js';
import { type ShelfFolder, Shelves } from '../../servers/common/craftbooks/shelves.js';
import type { Endpoint } from './endpoint.js';

export interface TextPrompt {
  readonly definition: Prompt;
  textFor(args: Record<string, string> | undefined): string;
  readonly completionFor?: undefined;
}

/**
 * A prompt for each craftbook. Its text tells the model to call `invoke_craftbook`, so a client that only previews a
 * prompt starts no task. Like a list of tools, this is a list of what exists, and is not recorded.
 */
export async function craftbookPrompts(endpoint: Endpoint): Promise<TextPrompt[]> {
  const { home } = endpoint.services;
  const shelves = new Shelves(gilde, (shelf) =>
    shelf === 'local' ? plainFolder(home.file('craftbooks')) : plainFolder(projectShelf(endpoint)),
  );
  const books = (await shelves.list()).flatMap(({ book }) => book ?? []);
  const taken = new Set(books.map(({ id }) => id));
  return books.map((book) => {
    const name = book.command && !taken.has(book.command) ? book.command : book.id;
    taken.add(name);
    const description = shorten(book.description?.replace(/\s+/g, ' ') ?? book.name, 200);
    return {
      definition: { name, title: book.name, description, arguments: argumentsOf(book) },
      textFor: (args = {}) => instructions(book, args),
    };
  });
}

/** Some clients deal the words after a slash command out to the arguments, so optional params are not among them. */
function argumentsOf({ paramSchema }: Craftbook): { name: string; description?: string; required: boolean }[] {
  const { properties = {}, required = [] } = paramSchema ?? {};
  const params = required.filter((name) => name !== 'request' && properties[name]?.default === undefined);
  return [
    { name: 'request', description: 'What to work on', required: false },
    ...params.map((name) => ({ name, description: properties[name]?.description, required: false })),
  ];
}

function instructions({ id, name, paramSchema }: Craftbook, args: Record<string, string>): string {
  const declared = Object.entries(paramSchema?.properties ?? {});
  const given = declared.flatMap(([param]) =>
    Object.hasOwn(args, param) && args[param] ? [[param, args[param]]] : [],
  );
  const open = declared.filter(([param]) => !given.some(([other]) => other === param));
  const call = {
    craftbookId: id,
    description: args.request || undefined,
    params: given.length > 0 ? Object.fromEntries(given) : undefined,
  };
  return [
    `Carry out the craftbook "${name}". Call Gezel's tool invoke_craftbook with ${JSON.stringify(call)}, and make the description say all that I asked for.`,
    ...(open.length > 0 ? ['Add any of these params that I have given you:'] : []),
    ...open.map(([param, { description = '' }]) => `- ${param}: ${shorten(description, 200)}`),
    "The reply says what the first step is. Do it, call advance_task_step, and go on until the task is complete. If a gate rejects a step, repair what it names and advance again. Tools that are not in your list are called through Gezel's mcp_call.",
  ].join('\n');
}

/** Clients list prompts as they connect, and that should not open the store where no project has books. */
function projectShelf(endpoint: Endpoint): string | undefined {
  const { home, workspaces } = endpoint.services;
  const shelfOf = (project: string): string => home.file('projects', project, 'craftbooks');
  if (!namesIn(home.file('projects')).some((project) => namesIn(shelfOf(project)).length > 0)) return undefined;
  return shelfOf(workspaces().open(endpoint.callerFor().folder).project);
}

function plainFolder(root = ''): ShelfFolder {
  const entryOf = (name: string): FolderEntry => {
    const stats = statSync(join(root, name), { throwIfNoEntry: false });
    return { name, kind: stats?.isFile() ? 'file' : 'dir', size: stats?.size ?? 0 };
  };
  return {
    root,
    list: async () => ({ entries: namesIn(root).sort().map(entryOf), ignored: 0, withheld: 0 }),
    read: async (name) => readFileSync(join(root, name)),
  };
}

function namesIn(folder: string): string[] {
  return existsSync(folder) && statSync(folder).isDirectory() ? readdirSync(folder) : [];
}
