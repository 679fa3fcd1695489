import type { Context } from '../../../sdk/authoring.js';
import type { LanguageServer } from './language-server.js';
import lspSettings from './lsp.settings.js';
import type { Patience } from './patience.js';
import { type NamedServer, type ServerChoice, sitePackages } from './server-choice.js';

/** The place of one server in a workspace, whether or not it is running. */
interface Slot {
  server?: LanguageServer;
  /** Calls take turns, since each sets which documents are open. */
  queue: Promise<unknown>;
  idleTimer?: NodeJS.Timeout;
}

const slots = (): Map<string, Slot> => new Map();

/** Whether using this server means starting a command. If not, it stays up long enough for the call to run. */
export function needsApproval(context: Context, choice: ServerChoice): boolean {
  const { server, idleTimer } = slotFor(context, choice);
  idleTimer?.refresh();
  return 'command' in choice.launch && !server?.connection.isOpen;
}

/** Starts the server unless it is running, and stops it once it has been idle for a while. */
export function withServer<Result>(
  context: Context,
  choice: ServerChoice,
  use: (server: LanguageServer, patience: Patience) => Promise<Result>,
): Promise<Result> {
  const { idleSeconds, timeoutSeconds } = context.settings.section(lspSettings);
  const patience = { signal: context.signal, timeoutMs: timeoutSeconds * 1000 };
  const slot = slotFor(context, choice);
  const turn = slot.queue.then(async () => {
    context.signal.throwIfAborted();
    clearTimeout(slot.idleTimer);
    if (!slot.server?.connection.isOpen) slot.server = await start(context, choice, patience);
    const { server } = slot;
    try {
      return await use(server, patience);
    } finally {
      slot.idleTimer = setTimeout(() => server.connection.close(), idleSeconds * 1000).unref();
    }
  });
  slot.queue = turn.catch(() => {});
  return turn;
}

/** An approval is one caller's, so nobody else gets to use the process that it started. */
function slotFor({ exec, call }: Context, { server, launch }: ServerChoice): Slot {
  const owner = 'command' in launch ? [call.caller, call.role, call.gezel] : [];
  const key = JSON.stringify([server, launch, owner]);
  const all = exec.keep(slots);
  const slot = all.get(key) ?? { queue: Promise.resolve() };
  all.set(key, slot);
  return slot;
}

async function start(context: Context, { server, launch }: ServerChoice, patience: Patience): Promise<LanguageServer> {
  const { exec, fs, progress } = context;
  const { LanguageServer } = await import('./language-server.js');
  const definition = server.takesSitePackages ? withExtraPaths(server, await sitePackages(fs)) : server;
  progress(`Starting ${server.name}`);
  const process = await ('helper' in launch
    ? exec.startHelper(launch.helper)
    : exec.start(launch.command, { takesInput: true }));
  const started = new LanguageServer(definition, process, fs.root);
  try {
    await started.initialize(patience);
    return started;
  } catch (error) {
    await process.end();
    throw error;
  }
}

function withExtraPaths(server: NamedServer, extraPaths: readonly string[]): NamedServer {
  return { ...server, settings: { python: { analysis: { extraPaths, autoSearchPaths: true } }, ...server.settings } };
}
