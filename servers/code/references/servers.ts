import type { Context } from '../../../sdk/authoring.js';
import type { LanguageId } from '../../common/grammars/languages.js';
import { serverReferences } from '../../common/lsp/references.js';
import { describeDefinition, type LocatedDefinition } from '../symbols/definition.js';
import { familyOf } from '../symbols/source-kinds.js';
import type { Findings, ReferenceGroup } from './reference.js';

const maxAsked = 10;

/** Asks a language server about each definition. `unanswered` holds the language families that are left. */
export async function languageServerReferences(
  context: Context,
  definitions: readonly LocatedDefinition[],
): Promise<Findings & { readonly unanswered: ReadonlySet<LanguageId | undefined> }> {
  const groups: ReferenceGroup[] = [];
  const notes = new Set<string>();
  const unanswered = new Set<LanguageId | undefined>();
  for (const definition of definitions) {
    const { path, nameLine: line, name } = definition;
    // A prototype, an overload or a constructor is often among the references of an earlier one.
    if (groups.some(({ references }) => references.some((each) => each.path === path && each.line === line))) continue;
    // A server that has failed once is not waited for again.
    if (unanswered.has(familyOf(path))) continue;
    const answer =
      groups.length < maxAsked
        ? await serverReferences(context, { path, line, name })
        : { whyNot: `More than ${maxAsked} things are named ${name}. Pick one with path or Owner.name.` };
    if ('whyNot' in answer) {
      unanswered.add(familyOf(path));
      notes.add(`[${answer.whyNot}]`);
      continue;
    }
    const heading = `${describeDefinition({ ...definition, signature: '' })}, exact by ${answer.server}`;
    groups.push({ heading, references: answer.references });
    for (const note of answer.notes) notes.add(note);
  }
  return { groups, notes: [...notes], unanswered };
}
