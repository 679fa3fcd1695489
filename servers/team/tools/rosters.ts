import * as z from 'zod';
import { defineTool, projectArgument, readState, state, ToolError } from '../../../sdk/authoring.js';
import { Crew, defaultGezel } from '../../common/crew/crew.js';
import { planReaching, reach, reaching } from '../../common/crew/reaching.js';
import { permittedReads, workspaceGezels } from '../../common/crew/workspace-gezels.js';
import { describeGezel, lines } from '../wording.js';

const member = z.object({ gezel: z.string().min(1).max(200).describe('An id or name'), project: projectArgument });

export const listProjectGezels = defineTool({
  name: 'list_project_gezels',
  description: "List a project's roster, and the gezels that its workspace defines, whose names start with @.",
  input: z.object({ project: projectArgument }),
  effects: () => [readState('crew')],
  inProject: ({ project }) => project,
  plan: async (_args, context) => ({ preview: 'List the roster.', effects: permittedReads(context) }),
  async run(_args, context) {
    const crew = new Crew(context);
    const { project } = context.call;
    const { gezelIds, voormanGezelId } = crew.profileOf(project);
    const roster = crew.list().filter(({ id }) => gezelIds.includes(id));
    const { found, problems } = await workspaceGezels(context);
    return lines(
      roster.length > 0
        ? `The roster of ${project}:`
        : `Nobody is on the roster of ${project}. ensure_gezel adds someone.`,
      ...roster.map((gezel) => `${describeGezel(gezel)}${gezel.id === voormanGezelId ? ' [the voorman]' : ''}`),
      found.length > 0 && 'Defined in the workspace:',
      ...found.map(({ handle, gezel, path }) => `${describeGezel({ ...gezel, id: handle })} [${path}]`),
      ...problems,
      permittedReads(context).length === 0 && 'Its workspace was not looked at, since you may not read it unasked.',
    );
  },
});

export const addGezelToProject = defineTool({
  name: 'add_gezel_to_project',
  description: "Put a gezel on a project's roster, so that work for their role goes to them. Repeating it is harmless.",
  input: member,
  repeatable: true,
  effects: reaching,
  inProject: ({ project }) => project,
  plan: (args, context) => planReaching(context, args, `Add ${args.gezel} to ${context.call.project}.`),
  async run(args, context) {
    const gezel = await reach(context, args);
    if (gezel === defaultGezel)
      throw new ToolError('The default gezel is in every project, and on no roster.', 'invalid');
    new Crew(context).enrol(gezel.id, context.call.project);
    return `${gezel.name} (${gezel.id}) is on the roster of ${context.call.project}.`;
  },
});

export const removeGezelFromProject = defineTool({
  name: 'remove_gezel_from_project',
  description:
    "Take a gezel off a project's roster. They keep their tasks and memories, and a voorman stays the voorman.",
  input: member,
  repeatable: true,
  effects: () => [state('crew')],
  inProject: ({ project }) => project,
  async run({ gezel }, context) {
    const crew = new Crew(context);
    const { project } = context.call;
    const { id, name } = crew.find(gezel);
    if (!crew.profileOf(project).gezelIds.includes(id)) return `${name} was not on the roster of ${project}.`;
    const { voormanGezelId } = crew.updateProfile(project, ({ gezelIds }) => ({
      gezelIds: gezelIds.filter((other) => other !== id),
    }));
    const stays = voormanGezelId === id ? ' They are still its voorman; update_project changes that.' : '';
    return `Took ${name} off the roster of ${project}.${stays}`;
  },
});
