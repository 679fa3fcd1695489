import type { CodeAction, Command, Position, Range, WorkspaceEdit } from 'vscode-languageserver-protocol';
import { count, ToolError } from '../../../sdk/authoring.js';
import type { Session } from '../../common/lsp/session.js';
import { diagnosticsIn } from './diagnostics.js';
import { previewEdit } from './edit-preview.js';
import { describeLines, describePosition } from './positions.js';

const maxPreviewedActions = 5;
const maxFixedProblems = 20;
const howToApply = 'Nothing was changed; apply_patch applies a diff.';

export async function rename(session: Session, position: Position, newName: string): Promise<string> {
  session.require('renameProvider', 'renaming');
  await session.openFilesThatMention(position);
  const subject = describePosition(session.source, position);
  const edit = await session.ask<WorkspaceEdit>('textDocument/rename', { ...session.at(position), newName });
  const { patches, gaps } = await previewEdit(session, edit ?? {});
  if (patches.length + gaps.length === 0) {
    throw new ToolError(
      `${session.serverName} cannot rename ${subject} to ${newName}. It renames only names that the workspace defines.`,
    );
  }
  const heading = `Renaming ${subject} to ${newName} would change ${count(patches.length, 'file')}. ${howToApply}`;
  return [heading, ...gaps, ...patches].join('\n');
}

export async function codeActions(session: Session, range: Range, title = ''): Promise<string> {
  const { serverName, source } = session;
  const offered = await offeredActions(session, range);
  const where = describeLines(source, range);
  if (offered.length === 0) return `${serverName} offers no code actions for ${where}.`;
  const actions = offered.filter((action) => action.title.toLowerCase().includes(title.toLowerCase()));
  if (actions.length === 0) {
    const titles = offered.map((action) => action.title).join('; ');
    throw new ToolError(`No code action has "${title}" in its title. There are: ${titles}`, 'not-found');
  }
  const rows = [`${serverName} offers ${count(actions.length, 'code action')} for ${where}. ${howToApply}`];
  for (const [index, action] of actions.entries()) {
    rows.push(`${index + 1}. ${action.title}${action.kind ? ` (${action.kind})` : ''}`);
    if (index < maxPreviewedActions) rows.push(...(await previewAction(session, action)));
  }
  if (actions.length > maxPreviewedActions) session.notes.add('[Pass title to see the diff of a later one.]');
  return rows.join('\n');
}

/**
 * Fixes come first, and actions without a preview last. Some servers offer a fix only for the exact range of its
 * problem, and actions on the whole file, such as sorting imports, only when asked by kind.
 */
async function offeredActions(session: Session, range: Range): Promise<CodeAction[]> {
  session.require('codeActionProvider', 'code actions');
  const diagnostics = (await diagnosticsIn(session, range)) ?? [];
  const actions = new Map<string, CodeAction>();
  const questions = [
    ...diagnostics
      .slice(0, maxFixedProblems)
      .map((problem) => ({ range: problem.range, context: { diagnostics: [problem], only: ['quickfix'] } })),
    { range, context: { diagnostics } },
    { range, context: { diagnostics, only: ['source'] } },
  ];
  for (const question of questions) {
    const params = { textDocument: session.textDocument, ...question };
    for (const one of (await session.ask<(CodeAction | Command)[]>('textDocument/codeAction', params)) ?? []) {
      const action = asAction(one);
      const key = JSON.stringify([action.title, action.edit]);
      if (!actions.has(key) && !action.disabled) actions.set(key, action);
    }
  }
  const isOpaque = ({ edit, data }: CodeAction): number => Number(!edit && data === undefined);
  return [...actions.values()].sort((left, right) => isOpaque(left) - isOpaque(right));
}

async function previewAction(session: Session, action: CodeAction): Promise<string[]> {
  const provider = session.server.capabilities.codeActionProvider;
  const canResolve = typeof provider === 'object' && provider.resolveProvider && action.data !== undefined;
  const { edit, command } = (!action.edit && canResolve && (await resolve(session, action))) || action;
  const { patches, gaps } = await previewEdit(session, edit ?? {});
  if (patches.length + gaps.length > 0) return [...gaps, ...patches];
  return [command ? 'It is a command that the server would run itself, so it has no preview.' : 'It changes nothing.'];
}

/** An action that turns out not to apply should not take the others with it. */
async function resolve(session: Session, action: CodeAction): Promise<CodeAction | null> {
  try {
    return await session.ask<CodeAction>('codeAction/resolve', action);
  } catch (error) {
    if (!(error instanceof ToolError) || !session.server.connection.isOpen) throw error;
    session.notes.add(`[${action.title}: ${error.message}]`);
    return null;
  }
}

/** Several servers wrap an edit in a command, whose argument it then is. */
function asAction(offer: CodeAction | Command): CodeAction {
  const action: CodeAction = isCommand(offer) ? { title: offer.title, command: offer } : offer;
  const wrapped = action.command?.arguments?.find((argument) => argument?.documentChanges ?? argument?.changes);
  return { ...action, edit: action.edit ?? wrapped };
}

function isCommand(action: CodeAction | Command): action is Command {
  return typeof action.command === 'string';
}
