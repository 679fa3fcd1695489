import { allCommands, formsOf } from '../../orchestrator/cli/help.js';
import { code, table } from './markdown.js';

export async function commandsPage(): Promise<string[]> {
  const forms = (await allCommands()).flatMap(formsOf);
  return [
    '# Commands',
    'Every command also takes `--workspace DIR`, `--role ROLE`, `--allow EFFECTS` and `--json`. The exit status is 0 for done, 1 for failed or refused, and 2 for wrong usage.',
    table(
      ['Command, or an option of the one above', 'Does'],
      forms.map(([form, does]) => [code(form.trim()), does]),
    ),
  ];
}
