import type { Judge } from '../../policy/judge.js';
import type { HistoryEvent, HistoryQuery } from '../../sdk/context.js';
import { read, readState } from '../../sdk/effects.js';
import { ToolError } from '../../sdk/errors.js';
import { type AdmittedCall, judgeFor } from './admission.js';
import { roleNamesOfCaller } from './caller.js';
import type { Services } from './services.js';

/** A rule that keeps a file from these tools keeps it from the history too. */
const readingTools = ['search_history', 'read_file'];

export function searchHistory(services: Services, admitted: AdmittedCall, query: HistoryQuery): HistoryEvent[] {
  const { caller, workspace, permit, call } = admitted;
  permit.use(readState('history'));
  const { audit, projects } = services.store();
  const named = query.project ?? workspace.project;
  if (caller.kind === 'token' && named !== workspace.project) {
    throw new ToolError(`The token ${caller.name} reaches only the project ${workspace.project}.`, 'denied');
  }
  const project = named === 'all' ? undefined : projects.require(named).id;

  const judges = new Map<string, Judge>();
  const judgeOf = (id: string): Judge => {
    const root =
      id === workspace.project
        ? workspace.root
        : (projects.require(id).folder ?? services.home.file('projects', id, 'workspace'));
    const actor = { toolNames: readingTools, roleNames: roleNamesOfCaller(caller) };
    return judgeFor(services, caller, { project: id }, services.policies.current(root), actor);
  };

  const found: HistoryEvent[] = [];
  for (const event of audit.events({ ...query, project })) {
    const id = event.project ?? workspace.project;
    const judge = judges.get(id) ?? judgeOf(id);
    judges.set(id, judge);
    const paths = event.paths ?? [];
    if (paths.some((path) => judge.decide(read(path)).verdict !== 'allow')) continue;
    if (id === workspace.project) for (const path of paths) call.paths.add(path);
    if (found.push(event) === query.limit) break;
  }
  return found;
}
