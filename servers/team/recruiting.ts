import * as z from 'zod';
import {
  type Context,
  didYouMean,
  type Effect,
  type GezelTemplate,
  type Gilde,
  type Seat,
  ToolError,
} from '../../sdk/authoring.js';
import { Crew, type Gezel } from '../common/crew/crew.js';
import { writePersona } from '../common/crew/personas.js';
import { granting, isStock, type Powers } from '../common/crew/powers.js';

export const roleText = z
  .string()
  .trim()
  .min(1)
  .max(60)
  .regex(/^[^\p{Cc}]*$/u, 'must be one line');
export const aboutText = z.string().max(8000);
export const toolsetList = z.array(z.string().min(1).max(100)).max(100);

export function templateOf({ templates }: Gilde, id: string): GezelTemplate {
  const template = templates.find((candidate) => candidate.id === id.trim().toLowerCase());
  if (template) return template;
  const ids = templates.map((candidate) => candidate.id);
  throw new ToolError(`No template ${id}.${didYouMean(id, ids) || ` There are: ${ids.join(', ')}.`}`, 'not-found');
}

export function powersOf(gilde: Gilde, { role, templateId = '', toolsets }: Seat): Powers {
  return { role: role ?? templateOf(gilde, templateId).role, toolsets: toolsets?.length ? toolsets : undefined };
}

export function consentForSeats(gilde: Gilde, seats: readonly Seat[] = []): Effect[] {
  const all = seats.map((seat) => powersOf(gilde, seat));
  return all.filter((powers) => !isStock(powers)).map((powers) => granting('a new gezel', powers));
}

/** A seat with a persona or toolsets gets a gezel of its own, once for each `key`. The caller answers for consent. */
export async function fillSeat(context: Context, seat: Seat, key: string): Promise<Gezel> {
  const crew = new Crew(context);
  const { project } = context.call;
  const powers = powersOf(context.gilde, seat);
  const isShared = isStock(powers) && !seat.about;
  const gezel = isShared
    ? crew.ensure(powers.role, project)
    : crew.create({ ...powers, templateId: seat.templateId, key });
  if (seat.about) await writePersona(context, gezel.id, seat.about);
  crew.enrol(gezel.id, project);
  if (seat.voorman) crew.updateProfile(project, ({ voormanGezelId = gezel.id }) => ({ voormanGezelId }));
  return gezel;
}
