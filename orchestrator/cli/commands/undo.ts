import { relativeInside } from '../../../policy/wall.js';
import { ToolError } from '../../../sdk/errors.js';
import { count } from '../../../sdk/wording.js';
import { showControlCharacters } from '../../pipeline/approval-text.js';
import { undoRecorded } from '../../pipeline/undoing.js';
import { type Command, UsageError } from '../command.js';

const maxListedChanges = 40;

export const undo: Command = {
  usage: [
    "undo [CALL_ID]  Reverse this project's last change, files before memories and artifacts, or that call",
    '--run ID  Reverse every change of a run',
  ],
  options: { run: { type: 'string' } },
  maxArguments: 1,
  async run(invocation) {
    const {
      services,
      workspace,
      positionals: [call],
    } = invocation;
    const run = invocation.text('run');
    if (run !== undefined && call !== undefined) throw new UsageError('Give a call or --run, not both.');
    const id = run ?? call ?? services.store().journal.lastCall(workspace.project);
    if (id === undefined)
      throw new ToolError(`Nothing to undo in ${workspace.root}. For another folder, pass --workspace or a call's id.`);

    const result = await undoRecorded(services, run === undefined ? 'call' : 'run', id);
    const lines = result.changes.map(
      ({ action, path }) => `  ${action} ${relativeInside(workspace.root, path) ?? path}`,
    );
    const rest = lines.length > maxListedChanges ? [`  and ${count(lines.length - maxListedChanges, 'other')}`] : [];
    const headline =
      lines.length > 0 ? `Undid ${id}:` : `Undid ${id}; its files were already as they had been before it.`;
    const text = [headline, ...lines.slice(0, maxListedChanges), ...rest, ...result.warnings].join('\n');
    return { json: result, text: showControlCharacters(text) };
  },
};
