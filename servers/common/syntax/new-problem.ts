import type { Workers } from '../../../sdk/workers.js';
import { type SyntaxProblem, syntaxProblems } from './check-syntax.js';

export interface NewProblem extends SyntaxProblem {
  /** The file had others already, as one with macros often has. */
  readonly isAnother: boolean;
}

/** The first syntax error that an edit brought. There is none unless the edit left more errors than it found. */
export async function newSyntaxProblem(
  { path, before, after }: { path: string; before?: string; after: string },
  workers: Workers,
): Promise<NewProblem | undefined> {
  const problems = await syntaxProblems(path, after, workers);
  if (problems.length === 0) return undefined;
  const earlier = before ? await syntaxProblems(path, before, workers) : [];
  if (problems.length <= earlier.length) return undefined;
  const known = new Set(earlier.map(keysIn(before ?? '')));
  const keyOf = keysIn(after);
  const problem = problems.find((each) => !known.has(keyOf(each))) ?? problems.at(-1);
  return problem && { ...problem, isAnother: earlier.length > 0 };
}

/** An error keeps its key when it moves to another line. */
function keysIn(text: string): (problem: SyntaxProblem) => string {
  const lines = text.split('\n');
  return ({ line = 1, message }) => `${message.replace(/\d+/g, '')} ${lines[line - 1]?.trim()}`;
}
