import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import * as z from 'zod';
import { usesModel } from '../../../sdk/model.js';
import { defineTool } from '../../../sdk/tool.js';
import { scriptFolder } from '../../actions/scripts.js';
import { checkScriptFile } from '../../scripts/authoring/check-file.js';
import { templates } from '../../scripts/authoring/templates.js';
import { sdkFolder } from '../../scripts/source/shipped.js';
import type { Desk } from '../desk.js';

const modelTimeoutMs = 300_000;

/** The default model's script for what the user wishes. It gets one chance to repair what the check finds. */
export async function draftScript(desk: Desk, name: string, wish: string): Promise<string> {
  const tool = defineTool({
    name: 'draft_script',
    description: 'Have a model write a script.',
    input: z.object({ name: z.string(), wish: z.string() }),
    effects: () => [usesModel],
    timeoutMs: () => 2 * modelTimeoutMs,
    async run(_args, { model }) {
      const system = instructions(desk, name);
      const ask = async (prompt: string): Promise<string> =>
        codeIn((await model.generate({ system, prompt, timeoutMs: modelTimeoutMs })).text);
      const draft = await ask(wish);
      const path = join(scriptFolder(desk, 'project'), `${name}.ts`);
      const { errors } = await checkScriptFile(desk.services.installation, path, draft);
      if (errors.length === 0) return draft;
      return ask(`${wish}\n\nYour first draft:\n${draft}\nRepair this in it:\n${errors.join('\n')}`);
    },
  });
  return desk.use({ tool: tool.name, arguments: { name, wish }, privateTool: { tool } });
}

function instructions({ services }: Desk, name: string): string {
  const types = ['meta', 'api', 'tasks'].map((module) =>
    readFileSync(join(sdkFolder(services.installation), 'types', `${module}.d.ts`), 'utf8'),
  );
  return [
    `Write one TypeScript script named ${name} that does what the user asks. Reply with its code alone.`,
    'It runs in a sandbox, and reaches everything through the gezel object. Import nothing but the SDK.',
    'meta holds only literals, and requires lists just the capabilities that the script uses. Call gezel.output once.',
    `An action:\n${templates.action(name)}`,
    `A gate, which decides whether a step of a task may finish:\n${templates.gate(name)}`,
    `The SDK:\n${types.join('\n')}`,
  ].join('\n\n');
}

function codeIn(reply: string): string {
  return `${(reply.match(/^```\w*\n(.*?)^```\s*$/ms)?.[1] ?? reply).trim()}\n`;
}
