import { recordUserAction } from '../../actions/record.js';
import { realFolder } from '../../host/workspaces.js';
import type { Command } from '../command.js';
import { oneOf } from '../invocation.js';
import { formatTable } from '../table.js';

export const project: Command = {
  usage: [
    'project list  List the projects and their folders',
    'project relink ID [DIR]  Point a project at its moved folder; default: the workspace',
  ],
  maxArguments: 3,
  run(invocation) {
    const { services, positionals } = invocation;
    const { projects } = services.store();
    if (oneOf(positionals[0] ?? 'list', ['list', 'relink'], 'gezel project') === 'list') {
      const all = projects.list();
      return {
        json: all,
        text: formatTable(
          all.map(({ id, folder }) => [id, folder ?? '(no folder of yours)']),
          'No projects yet.',
        ),
      };
    }
    const { id } = projects.require(invocation.argument(1, 'ID'));
    const folder = realFolder(positionals[2] ?? invocation.text('workspace') ?? '.');
    projects.relink(id, folder);
    const summary = `The project ${id} now belongs to ${folder}.`;
    recordUserAction(services, { kind: 'project.updated', tool: 'project', project: id, summary });
    return { json: { id, folder }, text: summary };
  },
};
