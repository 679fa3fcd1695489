import type { TaskRecord } from './tasks.js';

const leastDescriptionChars = 120;
const leastOutcomes = 3;

/** The standard gate that a verification step has. */
export const outcomesGate = 'checkOutcomesMet';

type Draft = Pick<TaskRecord, 'ref' | 'description' | 'outcomes' | 'craftbook'>;

/** Each of these returns what the draft still lacks, as instructions. */
export function framingProblems({ ref, description = '', outcomes = [] }: Draft): string[] {
  const { length } = description.trim();
  const problems: string[] = [];
  if (length < leastDescriptionChars)
    problems.push(
      `The description of ${ref} has ${length} characters and needs ${leastDescriptionChars}. Say what success looks like, with update_task.`,
    );
  if (outcomes.length < leastOutcomes)
    problems.push(`${ref} needs ${leastOutcomes} outcomes and has ${outcomes.length}. List them with set_outcomes.`);
  return problems;
}

export function gatingProblems({ ref, craftbook }: Draft): string[] {
  const building = craftbook.steps.filter(({ terminal }) => !terminal);
  if (building.length === 0) return [`${ref} has no build step. Add one, with a deliverable, by add_task_step.`];
  return building
    .filter(({ gate }) => !gate)
    .map(({ id }) => `The step ${id} of ${ref} has no gate. Name its file with set_step_deliverable, or remove it.`);
}

export function verificationProblems({ ref, craftbook }: Draft): string[] {
  const last = craftbook.steps.at(-1);
  const verifies = last?.terminal && last.gate?.scripts?.some(({ name }) => name === outcomesGate);
  return verifies ? [] : [`The last step of ${ref} does not verify its outcomes. Call add_verification_step.`];
}

export function readinessProblems(draft: Draft): string[] {
  return [...framingProblems(draft), ...gatingProblems(draft), ...verificationProblems(draft)];
}
