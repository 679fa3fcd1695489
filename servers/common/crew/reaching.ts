import { type Context, type Effect, type Plan, state, ToolError } from '../../../sdk/authoring.js';
import { Crew, type Gezel } from './crew.js';
import { writePersona, writesPersonas } from './personas.js';
import { checkToolsets, granting, hasPowers, isStock } from './powers.js';
import { readsWorkspaceGezels, type WorkspaceGezel, workspaceGezels } from './workspace-gezels.js';

/** A gezel that a tool's arguments name, which may be one that the workspace defines. */
export interface Addressee {
  readonly gezel: string;
  readonly project?: string;
}

export function reaching(addressee: Addressee): Effect[] {
  return [state('crew'), ...(mayBeInWorkspace(addressee) ? [writesPersonas, ...readsWorkspaceGezels] : [])];
}

export async function planReaching(context: Context, addressee: Addressee, preview: string): Promise<Plan> {
  const definition = await definitionOf(context, addressee);
  if (!definition) return { preview };
  const { path, about } = definition;
  return {
    preview: `${preview}\n\n${path} says:\n${about}`,
    effects: consentFor(context, definition),
    inputs: { about },
  };
}

/** One that the workspace defines is copied into the crew as its file is now, and joins the roster. */
export async function reach(context: Context, addressee: Addressee): Promise<Gezel> {
  const crew = new Crew(context);
  const definition = await definitionOf(context, addressee);
  if (!definition) return crew.find(addressee.gezel);
  for (const effect of consentFor(context, definition)) context.require(effect);
  await writePersona(context, definition.gezel.id, definition.about);
  crew.save(definition.gezel);
  crew.enrol(definition.gezel.id, context.call.project);
  return definition.gezel;
}

/** Reading another project's folder asks the user, so there it takes an `@` to look. */
function mayBeInWorkspace({ gezel, project }: Addressee): boolean {
  return project === undefined || gezel.includes('@');
}

/** A workspace cannot take the place of a shared gezel by using its name. */
async function definitionOf(context: Context, addressee: Addressee): Promise<WorkspaceGezel | undefined> {
  const known = new Crew(context).lookUp(addressee.gezel);
  if (!mayBeInWorkspace(addressee) || (known && !known.project)) return undefined;
  const wanted = addressee.gezel.trim().toLowerCase();
  const { found, problems } = await workspaceGezels(context);
  const definition = found.find(({ handle, gezel }) =>
    [handle, handle.slice(1), gezel.id, gezel.name.toLowerCase()].includes(wanted),
  );
  if (definition) checkToolsets(context, definition.gezel.toolsets);
  if (definition || (!known && !wanted.includes('@'))) return definition;
  const handles = found.map(({ handle }) => handle).join(', ') || 'none';
  throw new ToolError(
    [`The workspace defines no gezel ${addressee.gezel}. It has: ${handles}.`, ...problems].join('\n'),
    'not-found',
  );
}

function consentFor(context: Context, { handle, path, gezel }: WorkspaceGezel): Effect[] {
  const copy = new Crew(context).lookUp(gezel.id);
  const isSettled = copy ? hasPowers(copy, gezel) : isStock(gezel);
  return isSettled ? [] : [granting(`${handle}, from ${path},`, gezel)];
}
