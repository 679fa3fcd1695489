import { effectKinds } from '../../sdk/effects.js';
import type { Command } from './command.js';
import { commands } from './commands.js';
import { formatTable } from './table.js';

const commonHelp = `Options of every command:
  --workspace DIR   The folder that tools work in. Default: the current one
  --role ROLE       Limit the caller to that role's toolsets
  --allow EFFECTS   Answer yes to these for this process: ${effectKinds.join(', ')}
  --json            Print the result as JSON
Settings and records are kept in GEZEL_HOME, by default ~/.gezel.`;

/** Each form of a command, with what it does. */
export function formsOf(command: Command): [form: string, does: string][] {
  return command.usage.map((line) => {
    const [form = '', does = ''] = line.split(/ {2,}/);
    return [form.startsWith('-') ? `  ${form}` : `gezel ${form}`, does];
  });
}

export async function allCommands(): Promise<Command[]> {
  return Promise.all(Object.values(commands).map((load) => load()));
}

export async function generalHelp(): Promise<string> {
  const forms = (await allCommands()).flatMap(formsOf).filter(([form]) => form.startsWith('gezel'));
  return `Tools for AI agents, behind one gateway with scopes, consent, audit and undo.\n\n${formatTable(forms)}\n\n${commonHelp}`;
}

export function commandHelp(command: Command): string {
  return `${formatTable(formsOf(command))}\n\n${commonHelp}`;
}
