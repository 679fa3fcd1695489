import { loosely } from './patterns.js';
import { type CheckResult, fail, passUnless, some } from './result.js';
import { columnIndex, parseMarkdownTables } from './tables.js';

export interface PlanRow {
  id: string;
  task: string;
  owner: string;
  dependsOn: string[];
  doneWhen: string;
}

export interface PlanSpec {
  minRows?: number;
  ownerRoster?: readonly string[];
  /** A row may depend only on rows above it. The default is true. */
  requireEarlierOnly?: boolean;
  /** The default is 12. */
  doneWhenMinChars?: number;
}

export interface PlanResult extends CheckResult {
  rows: PlanRow[];
  /** Ids that are depended on, but that no row has. */
  unknownDeps: string[];
  cycleIds: string[];
  missingOwners: string[];
  weakDoneStates: string[];
}

const columns = ['ID', 'Task', 'Owner', 'Depends on', 'Done when'];
const nothing = /^(|[-–—]|none|n\/a)$/i;

/** Of a Markdown table with the columns ID, Task, Owner, Depends on and Done when. */
export function planStructure(text: string, spec: PlanSpec = {}): PlanResult {
  const { minRows = 1, ownerRoster, requireEarlierOnly = true, doneWhenMinChars = 12 } = spec;
  const rows = rowsOf(text);
  if (!rows) {
    const detail = `There is no plan. Add a Markdown table with the columns ${columns.join(', ')}.`;
    return { ...fail(detail), rows: [], unknownDeps: [], cycleIds: [], missingOwners: [], weakDoneStates: [] };
  }
  const ids = rows.map(({ id }) => id);
  const idsWhere = (test: (row: PlanRow, index: number) => boolean): string[] => rows.filter(test).map(({ id }) => id);
  const isOwner = (owner: string): boolean =>
    ownerRoster?.some((name) => loosely(name) === loosely(owner)) ??
    !(nothing.test(owner) || /^(tbd|\?+)$/i.test(owner));
  const found = {
    unknownDeps: [...new Set(rows.flatMap(({ dependsOn }) => dependsOn))].filter((id) => !ids.includes(id)),
    cycleIds: idsWhere((row) => dependsOnItself(row, rows)),
    missingOwners: idsWhere(({ owner }) => !isOwner(owner)),
    weakDoneStates: idsWhere(({ doneWhen }) => doneWhen.length < doneWhenMinChars),
  };
  const early = idsWhere(
    ({ dependsOn }, index) => requireEarlierOnly && dependsOn.some((id) => ids.indexOf(id) > index),
  );
  const faults: [string, string[]][] = [
    ['Give each row an ID of its own', idsWhere(({ id }, index) => id === '' || ids.indexOf(id) < index)],
    ['No row has the ID that is depended on', found.unknownDeps],
    ['Break the cycle of dependencies between', found.cycleIds],
    ['Move these rows below the rows that they depend on', early],
    [`Name an owner${ownerRoster ? ` (${some(ownerRoster)})` : ''} for`, found.missingOwners],
    [`Say in at least ${doneWhenMinChars} characters when these are done`, found.weakDoneStates],
  ];
  const problems = faults.filter(([, which]) => which.length > 0).map(([fix, which]) => `${fix}: ${some(which)}.`);
  if (rows.length < minRows) problems.unshift(`The plan has ${rows.length} rows and needs at least ${minRows}.`);
  return { ...passUnless(problems, `The plan has ${rows.length} sound rows.`), rows, ...found };
}

function rowsOf(text: string): PlanRow[] | undefined {
  const table = parseMarkdownTables(text).find((other) => columns.every((name) => columnIndex(other, name) >= 0));
  return table?.rows.map((cells) => {
    const [id = '', task = '', owner = '', depends = '', doneWhen = ''] = columns.map((name) =>
      cells[columnIndex(table, name)]?.replace(/[*`]/g, ''),
    );
    const dependsOn = depends.split(/[,;]|\sand\s/).map((name) => name.trim());
    return { id, task, owner, dependsOn: dependsOn.filter((name) => !nothing.test(name)), doneWhen };
  });
}

function dependsOnItself(start: PlanRow, rows: readonly PlanRow[]): boolean {
  const reached = new Set(start.dependsOn);
  for (const id of reached) for (const next of rows.find((row) => row.id === id)?.dependsOn ?? []) reached.add(next);
  return reached.has(start.id);
}
