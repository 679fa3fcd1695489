import * as z from 'zod';
import { type Context, type Effect, type EffectKind, type Need, read } from '../../../sdk/authoring.js';
import { needsGit } from '../../common/git/hardened-git.js';
import { planReading } from './client.js';
import type { WhichRepository } from './linked-repository.js';

/** Room for the fields around a page. */
const envelopeChars = 1000;

export const pullNumber = z.int().min(1).describe("The pull request's number");
export const offsetArgument = z.int().min(0).default(0);

interface GitHubDeclaration {
  readonly needs: readonly Need[];
  readonly mayAlso: readonly EffectKind[];
  inProject(args: WhichRepository): string | undefined;
  effects(): Effect[];
}

/** What every GitHub tool declares. The host is known only once the plan has read the remote. */
function contacting(kind: EffectKind): GitHubDeclaration {
  return { needs: [needsGit], inProject: ({ project }) => project, effects: () => [read('.')], mayAlso: [kind] };
}

export const readsGitHub = { ...contacting('network'), plan: planReading };
export const postsToGitHub = contacting('send');

export interface Page<Item> {
  readonly items: Item[];
  readonly total: number;
  readonly hasMore: boolean;
  readonly nextOffset?: number;
}

/** Up to `limit` items that fit into one reply as JSON, and at least one. */
export function pageOf<Item>(
  all: readonly Item[],
  offset: number,
  limit: number,
  { outputChars }: Context,
): Page<Item> {
  const items: Item[] = [];
  let room = outputChars - envelopeChars;
  for (const item of all.slice(offset, offset + limit)) {
    room -= JSON.stringify(item).length + 1;
    if (room < 0 && items.length > 0) break;
    items.push(item);
  }
  const hasMore = offset + items.length < all.length;
  return { items, total: all.length, hasMore, nextOffset: hasMore ? offset + items.length : undefined };
}

/** The start of `text` that fits into one reply as JSON. It ends with a line where it can. */
export function fittingStart(text: string, limit: number, { outputChars }: Context): string {
  let length = limit;
  while (length > 1 && JSON.stringify(text.slice(0, length)).length > outputChars - envelopeChars)
    length = Math.floor(length * 0.9);
  return length >= text.length ? text : text.slice(0, text.lastIndexOf('\n', length - 1) + 1 || length);
}
