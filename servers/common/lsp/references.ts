import { type Context, ToolError } from '../../../sdk/authoring.js';
import { referencesAt } from './locations.js';
import { needsApproval } from './running-servers.js';
import { chooseServer } from './server-choice.js';
import { Session } from './session.js';

export interface ServerReferences {
  readonly server: string;
  /** One for each line, the declaration among them. */
  readonly references: { readonly path: string; readonly line: number; readonly text: string }[];
  readonly notes: string[];
}

/**
 * The uses of the name that is defined at a line, or just below it. It needs the effect `read('.')` and never asks:
 * a server that needs approval is used only while it is running.
 */
export async function serverReferences(
  context: Context,
  { path, line, name }: { path: string; line: number; name: string },
): Promise<ServerReferences | { whyNot: string }> {
  try {
    const choice = await chooseServer(context, path);
    const server = choice.server.name;
    if (needsApproval(context, choice))
      return { whyNot: `${server} is used once an lsp call has started it with the user's approval.` };
    return await Session.run(context, choice, path, async (session) => {
      const position = session.source.find(name, line - 1);
      const places = position ? await referencesAt(session, position) : [];
      const lines = places.flatMap(({ path, line, text }) => (text === undefined ? [] : { path, line, text }));
      const references = [...new Map(lines.map((one) => [`${one.path}:${one.line}`, one])).values()];
      if (references.length === 0) return { whyNot: `${server} knows no ${name} at ${path}:${line}.` };
      return { server, references, notes: [...session.notes] };
    });
  } catch (error) {
    context.signal.throwIfAborted();
    if (error instanceof ToolError) return { whyNot: error.message };
    throw error;
  }
}
