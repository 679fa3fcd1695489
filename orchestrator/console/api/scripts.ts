import { rmSync } from 'node:fs';
import { sha256 } from '../../../policy/audit-chain.js';
import { ToolError } from '../../../sdk/errors.js';
import { textOf } from '../../../sdk/output.js';
import { recordUserAction } from '../../actions/record.js';
import { checkNewScriptName, createScript, scriptFileIn, scriptFolder } from '../../actions/scripts.js';
import { openForEditing } from '../../config/edited-file.js';
import { settingAt, settingsOrDefaults } from '../../config/settings.js';
import { checkScriptFile } from '../../scripts/authoring/check-file.js';
import { templates } from '../../scripts/authoring/templates.js';
import { recentRuns, storedRun } from '../../scripts/run-records.js';
import { listScriptsIn } from '../../scripts/source/library.js';
import { scriptName } from '../../scripts/source/meta-schema.js';
import type { Desk } from '../desk.js';
import type { Done } from '../replies.js';
import type { Received } from '../requests.js';
import type { HandlersOf } from './handlers.js';
import { draftScript } from './script-draft.js';
import { ScriptLanguage } from './script-language.js';
import { plainFolder } from './script-shelf.js';

type OwnScript = Received<'scripts.read'>;

export const scriptHandlers: HandlersOf<'scripts'> = {
  'scripts.list': async (_input, desk) => ({
    scripts: await listScriptsIn(desk.services.installation, (scope) => plainFolder(scriptFolder(desk, scope))),
    canDraft: Boolean(settingAt(settingsOrDefaults(desk.services.settings), 'models.default')),
  }),

  'scripts.create': (script, desk) => create(desk, script, templates[script.template](script.name)),

  async 'scripts.draft'(script, desk) {
    checkNewScriptName(scriptFolder(desk, script.scope), script.name);
    return create(desk, script, await draftScript(desk, script.name, script.wish));
  },

  'scripts.read'(script, desk) {
    const { text } = openForEditing(fileOf(desk, script));
    return { source: text, hash: sha256(text) };
  },

  'scripts.save'({ source, replaces, ...script }, desk) {
    const file = openForEditing(fileOf(desk, script));
    if (sha256(file.text) !== replaces)
      throw new ToolError(`${script.name} was changed elsewhere since you opened it. Copy your text, then reload.`);
    file.save(source);
    return { ...record(desk, script, 'Saved'), source, hash: sha256(source) };
  },

  'scripts.remove'(script, desk) {
    rmSync(fileOf(desk, script));
    return record(desk, script, 'Deleted');
  },

  async 'scripts.check'({ source, ...script }, desk) {
    const path = fileOf(desk, script);
    const [{ errors, warnings }, typeProblems] = await Promise.all([
      checkScriptFile(desk.services.installation, path, source),
      path.endsWith('ts') ? new ScriptLanguage(desk).problems(source) : [],
    ]);
    return { errors, warnings, typeProblems };
  },

  'scripts.complete': ({ source, offset }, desk) => new ScriptLanguage(desk).completions(source, offset),

  async 'scripts.run'(args, desk) {
    const text = textOf((await desk.call({ tool: 'run_installed_script', arguments: args })).output);
    // A script that fails has a run too.
    if (!text.startsWith('{"runId"')) throw new ToolError(text);
    return { id: JSON.parse(text).runId };
  },

  'scripts.runs': ({ name }, { services, workspace }) => recentRuns(services, workspace.project, name),

  'scripts.trace': ({ id }, { services, workspace }) => storedRun(services, workspace.project, id).run,
};

function create(desk: Desk, script: OwnScript, source: string): Done {
  createScript(desk.services, scriptFolder(desk, script.scope), script.name, source);
  return record(desk, script, 'Created');
}

function fileOf(desk: Desk, { name, scope }: OwnScript): string {
  const path = scriptName.test(name) ? scriptFileIn(scriptFolder(desk, scope), name) : undefined;
  if (!path) throw new ToolError(`There is no ${scope} script ${name}.`, 'not-found');
  return path;
}

function record({ services, workspace }: Desk, { name, scope }: OwnScript, verb: string): Done {
  const project = scope === 'project' ? workspace.project : undefined;
  const summary = `${verb} the ${scope} script ${name}.`;
  return { message: recordUserAction(services, { kind: 'script.changed', tool: 'script', project, summary }) };
}
