import * as z from 'zod';
import { defineTool, followsAgents, readState, ToolError } from '../../sdk/authoring.js';
import { Crew } from '../common/crew/crew.js';

export const searchSessions = defineTool({
  name: 'search_sessions',
  argumentAliases: { query: 'q' },
  description:
    "Search what was said in the conversations of Gezel's own agents, best match first. Tool results are not searched, nor a client's own chats. Looking beyond your own gezel and project needs the team-management toolset.",
  input: z.object({
    q: z.string().min(1).max(500),
    gezel: z.string().optional(),
    project: z.string().optional(),
    limit: z.int().min(1).max(100).default(10),
  }),
  effects: () => [followsAgents, readState('crew')],
  async run({ q, gezel, project, limit }, context) {
    const { agents, call, projects, tools } = context;
    const wanted = { gezel: gezel && new Crew(context).find(gezel).id, project: project && projects.find(project).id };
    const own = { gezel: call.gezel, project: call.project };
    const seesAll = (await tools.whyNot('list_project_gezels')) === undefined;
    if (!seesAll && ((wanted.gezel ?? own.gezel) !== own.gezel || (wanted.project ?? own.project) !== own.project))
      throw new ToolError(
        "Searching another gezel's or project's sessions needs the toolset team-management.",
        'denied',
      );
    const hits = await agents.searchTranscripts({ text: q, limit, ...(seesAll ? wanted : own) });
    const lines = hits.map(
      (hit) =>
        `${hit.at} ${hit.agent} [${hit.project}] ${hit.speaker === 'user' ? 'to ' : ''}${hit.gezel}: ${hit.snippet.replace(/\s+/g, ' ')}`,
    );
    return lines.join('\n') || 'No session matches.';
  },
});
