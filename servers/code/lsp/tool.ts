import { createHash } from 'node:crypto';
import * as z from 'zod';
import {
  type Context,
  commandLine,
  defineTool,
  exec,
  lineNumber,
  type Plan,
  read,
  ToolError,
  workspacePath,
} from '../../../sdk/authoring.js';
import { needsApproval } from '../../common/lsp/running-servers.js';
import { chooseServer, type ServerChoice } from '../../common/lsp/server-choice.js';
import { Session } from '../../common/lsp/session.js';
import { diagnostics } from './diagnostics.js';
import { hover, jump, references } from './navigation.js';
import { positionOf, rangeOf } from './positions.js';
import { codeActions, rename } from './refactoring.js';

/** Each of the server's answers has a deadline of its own. */
const longestCallMs = 15 * 60_000;

const input = z.object({
  action: z.enum([
    'definition',
    'type_definition',
    'implementation',
    'references',
    'hover',
    'diagnostics',
    'code_actions',
    'rename',
  ]),
  path: workspacePath,
  symbol: z.string().trim().min(1).max(300).optional().describe('The name to ask about, or Class.method'),
  line: lineNumber.optional().describe("Where it stands. Default: the symbol's declaration in the file"),
  column: lineNumber.optional().describe('From 1, in place of symbol'),
  endLine: lineNumber.optional().describe('For diagnostics and code_actions, which otherwise take line or the file'),
  newName: z.string().trim().min(1).max(300).optional().describe('For rename'),
  title: z.string().max(300).optional().describe('For code_actions: only those with this in their title'),
  server: z.string().max(100).optional().describe('Where several serve the language'),
});
type Input = z.output<typeof input>;

export const lsp = defineTool({
  name: 'lsp',
  argumentAliases: { operation: 'action', file: 'path', name: 'symbol' },
  description:
    "Ask a real language server about a file: a name's definition, references or type (hover), the file's errors (diagnostics), fixes (code_actions), or a rename. It changes nothing: fixes and renames come as diffs for apply_patch. Starting some servers needs approval.",
  input,
  effects: ({ path }) => [read('.'), read(path)],
  mayAlso: ['exec'],
  async plan(args, context) {
    requireArguments(args);
    // Reading throws the usual errors for a folder and for a misspelt name.
    if ((await context.fs.stat(args.path))?.kind !== 'file') await context.fs.read(args.path);
    const choice = await chooseServer(context, args.path, args.server);
    return planStart(context, choice, `Ask ${choice.server.name} for ${args.action} in ${args.path}.`);
  },
  timeoutMs: () => longestCallMs,
  async run(args, context) {
    const choice = await chooseServer(context, args.path, args.server);
    return Session.run(context, choice, args.path, async (session) => {
      const [heading, ...rest] = (await answer(session, args)).split('\n');
      // A diff has to stay last, and a long list is cut at its end.
      const lines =
        args.action === 'hover' ? [heading, ...rest, ...session.notes] : [heading, ...session.notes, ...rest];
      return lines.join('\n');
    });
  },
});

async function answer(session: Session, args: Input): Promise<string> {
  const { action, newName = '' } = args;
  if (action === 'diagnostics' || action === 'code_actions') {
    const line = args.line ?? (args.symbol === undefined ? undefined : (await positionOf(session, args)).line + 1);
    const range = rangeOf(session.source, { ...args, line });
    if (action === 'code_actions') return codeActions(session, range, args.title);
    return diagnostics(session, (line ?? args.endLine) ? range : undefined);
  }
  const position = await positionOf(session, args);
  if (action === 'hover') return hover(session, position);
  if (action === 'references') return references(session, position);
  if (action === 'rename') return rename(session, position, newName);
  return jump(session, action, position);
}

function requireArguments({ action, newName, symbol, line, column }: Input): void {
  if (action === 'rename' && newName === undefined) throw new ToolError('rename needs newName.', 'invalid');
  const needsName = action !== 'diagnostics' && action !== 'code_actions';
  if (needsName && symbol === undefined && (line === undefined || column === undefined))
    throw new ToolError('Name the place with symbol, with symbol and line, or with line and column.', 'invalid');
}

async function planStart(context: Context, choice: ServerChoice, question: string): Promise<Plan> {
  if (!needsApproval(context, choice) || !('command' in choice.launch)) return { preview: question };
  const { command, workspaceFile } = choice.launch;
  const hash = createHash('sha256');
  if (workspaceFile) for await (const chunk of context.fs.chunks(workspaceFile)) hash.update(chunk);
  const fingerprint = workspaceFile && hash.digest('hex').slice(0, 32);
  const risk = workspaceFile
    ? "This language server's program is a file in the workspace."
    : "This language server can run the workspace's own code, such as build scripts and plugins.";
  return {
    preview: `${question}\n\n$ ${commandLine(command)}\n\n${risk} It runs in ${context.fs.root} with your account's full authority, and serves this caller until it has been idle for a while.`,
    effects: [exec(command, fingerprint)],
    inputs: fingerprint ? { program: fingerprint } : undefined,
  };
}
