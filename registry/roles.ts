const files = ['workspace-fs-read', 'workspace-fs-write'];
const everyRole = ['memory', 'artifacts', 'interaction', 'handboek', 'mcp-bridge', 'jobs', 'todo', 'skills'];
const developer = [
  ...files,
  ...['code-intel', 'code-execution', 'git', 'tasks', 'shell', 'git-write', 'chains', 'checkpoints', 'archives'],
];
const coordinator = ['team-management', 'craftbooks', 'documents', 'doc-intel', 'history', 'workers'];

const roleToolsets: Readonly<Record<string, readonly string[]>> = {
  meester: [...coordinator, 'tasks-readonly', 'craftbook-launch', 'entity-intel'],
  voorman: [...coordinator, 'tasks', 'workspace-fs-read'],
  planner: ['team-management', 'tasks', 'documents', 'doc-intel', 'web'],
  developer,
  'web-developer': [...developer, 'web'],
  reviewer: [...files, 'code-intel', 'security-intel', 'git', 'tasks', 'documents', 'doc-intel', 'entity-intel', 'web'],
  researcher: [
    ...files,
    ...['code-intel', 'doc-intel', 'entity-intel', 'tasks-readonly', 'documents', 'web', 'browser-automation'],
  ],
  copywriter: [...files, 'documents', 'doc-intel', 'tasks', 'web'],
  designer: [...files, 'images', 'image-intel', 'tasks', 'documents', 'web'],
  'image-generator': ['images', 'image-intel', 'tasks', 'documents'],
  'video-generator': ['videos', 'tasks', 'documents'],
  other: [...files, 'code-intel', 'documents', 'doc-intel', 'tasks', 'web'],
};

/** Tried in order, on a role written as free text. */
const roleWords: readonly (readonly [id: string, words: RegExp])[] = [
  ['meester', /meester/],
  ['voorman', /voorman|foreman|coach/],
  ['researcher', /research|analyst/],
  ['reviewer', /review/],
  ['designer', /design/],
  ['copywriter', /writer/],
  ['planner', /plan/],
  ['web-developer', /web developer|frontend|full-stack/],
  ['developer', /developer|engineer|programmer|builder|coder|devops/],
  ['image-generator', /image generator/],
  ['video-generator', /video generator/],
];

/** Who a caller is when no role is named. It holds every toolset. */
export const defaultRole = 'default';

export const roleIds: readonly string[] = [defaultRole, ...Object.keys(roleToolsets)];

export type RoleChanges = Readonly<Record<string, { add?: readonly string[]; remove?: readonly string[] }>>;

export function roleIdOf(role: string): string {
  const text = role.trim().toLowerCase();
  if (roleIds.includes(text)) return text;
  return roleWords.find(([, words]) => words.test(text))?.[0] ?? 'other';
}

/** The names by which settings and rules can refer to a role: its id, then its own spelling. */
export function roleNamesOf(role: string): string[] {
  return [...new Set([roleIdOf(role), role.trim().toLowerCase()])];
}

const leaders = ['meester', 'voorman', 'planner'];
const askingTools = ['ask_gezel', 'ask_specialist'];
const delegationToolsets = ['role-delegation', 'role-delegation-escalation'];
const notForVoorman = [
  ...['create_gezel', 'update_gezel', 'list_gilde', 'list_projects'],
  ...['start_project', 'start_project_from_type', 'fetch_repo', 'fetch_diff'],
];

/** Models in the cloud know Wikipedia from their training. */
export const notForCloudModels: readonly string[] = ['wikipedia_search'];

/** Tools and toolsets that a role lacks though its table gives them. `byRole` is the setting `tools.gezels-as-roles`. */
export function withheldFromRole(role: string, byRole: boolean): string[] {
  const id = roleIdOf(role);
  const asksByName = id === defaultRole || (!byRole && id !== 'developer' && id !== 'web-developer');
  return [
    ...(byRole ? [] : delegationToolsets),
    ...(asksByName ? [] : askingTools),
    ...(id === 'voorman' ? notForVoorman : []),
  ];
}

/** Which of the `existing` toolsets a role holds, after the changes in the settings. */
export function toolsetsOfRole(role: string, existing: readonly string[], changes: RoleChanges): string[] {
  const id = roleIdOf(role);
  const delegation = delegationToolsets.filter((toolset) =>
    toolset === 'role-delegation' ? leaders.includes(id) : id === 'voorman' || !leaders.includes(id),
  );
  const held = new Set(id === defaultRole ? existing : [...everyRole, ...(roleToolsets[id] ?? []), ...delegation]);
  for (const { add = [], remove = [] } of changesOf(role, changes)) {
    for (const toolset of add) held.add(toolset);
    for (const toolset of remove) held.delete(toolset);
  }
  return existing.filter((toolset) => held.has(toolset));
}

/** The id that always means this third-party server, even where a built-in toolset has its name. */
export function serverToolsetId(server: string): string {
  return `mcp:${server}`;
}

/** Only the default role holds a third-party server unless the settings add it, by one of its `ids`. */
export function roleHoldsServer(role: string, ids: readonly string[], changes: RoleChanges): boolean {
  const namesIt = (toolsets: readonly string[] = []): boolean => toolsets.some((id) => ids.includes(id));
  return changesOf(role, changes).reduce(
    (holds, { add, remove }) => (holds || namesIt(add)) && !namesIt(remove),
    roleIdOf(role) === defaultRole,
  );
}

function changesOf(role: string, changes: RoleChanges): RoleChanges[string][] {
  const entries = Object.entries(changes);
  return roleNamesOf(role).flatMap((name) => entries.find(([key]) => key.toLowerCase() === name)?.[1] ?? []);
}
