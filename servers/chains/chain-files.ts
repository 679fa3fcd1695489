import { parse } from 'jsonc-parser';
import { didYouMean, type Files, messageOf, ToolError } from '../../sdk/authoring.js';
import { findJsonProblem } from '../common/syntax/json.js';
import { decodeText } from '../common/text/charset.js';
import { type Chain, chainSchema, checkPlaceholders } from './chain.js';

export async function chainNames(folder: Files): Promise<string[]> {
  const { entries } = await folder.list('.');
  return entries.flatMap(({ name }) => name.match(/^(\w[\w-]*)\.json$/)?.[1] ?? []);
}

/** People edit these files too, so comments, trailing commas and any encoding are fine. */
export async function loadChain(folder: Files, name: string): Promise<Chain> {
  const path = `${name}.json`;
  if (!(await folder.stat(path))) {
    const hint = didYouMean(name, await chainNames(folder));
    throw new ToolError(`No chain ${name}.${hint} chain_list shows the saved ones.`, 'not-found');
  }
  try {
    return parseChain((await decodeText(await folder.read(path), path)).text);
  } catch (error) {
    throw new ToolError(
      `${folder.locate(path).absolute} is broken. ${messageOf(error)} Fix the file, or save the chain again with overwrite: true.`,
      'invalid',
    );
  }
}

export function saveChain(folder: Files, name: string, chain: Chain, overwrite: boolean): Promise<void> {
  const path = `${name}.json`;
  return folder.edit([path], async (draft) => {
    if (draft.exists(path) && !overwrite)
      throw new ToolError(`There is a chain ${name} already. Pass overwrite: true to replace it.`, 'invalid');
    draft.write(path, Buffer.from(`${JSON.stringify(chain, null, 2)}\n`));
  });
}

function parseChain(text: string): Chain {
  const problem = findJsonProblem(text, true);
  if (problem) throw new ToolError(`Line ${problem.line}: ${problem.message}.`);
  const { data, error } = chainSchema.safeParse(parse(text, [], { allowTrailingComma: true }));
  if (!data) {
    const [issue] = error.issues;
    throw new ToolError(`${issue?.path.join('.') || 'The top level'}: ${issue?.message}.`);
  }
  checkPlaceholders(data);
  return data;
}
