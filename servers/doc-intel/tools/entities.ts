import * as z from 'zod';
import { type Context, count, defineTool, didYouMean, read, ToolError } from '../../../sdk/authoring.js';
import { type Index, queryIndex } from '../../common/index/query-index.js';
import { fitLines, pageNote } from '../../common/text/search-report.js';
import { type Entity, entitiesCalled, entitiesIn, entitiesMatching } from '../entities/directory.js';
import { type Mention, mentionsOf } from '../entities/mentions.js';
import { roles } from '../entities/roles.js';
import { documentFacet } from '../facet.js';
import { gapsIn } from '../gaps.js';
import { describePlace } from '../places.js';

const maxListed = 5;
const cursor = z.int().min(0).optional();

export const findEntity = defineTool({
  name: 'find_entity',
  argumentAliases: { q: 'query' },
  description:
    "List the people and organizations in the workspace's mail and documents: senders, recipients, authors and parties to contracts, merged across spellings, with file counts. For where and when one appears, use list_entity_mentions.",
  input: z.object({
    query: z.string().trim().max(200).optional().describe('Part of a name or of an address'),
    kind: z.enum(['person', 'organization', ...roles]).optional(),
    maxResults: z.int().min(1).max(200).optional(),
    cursor,
  }),
  effects: () => [read('.')],
  run: ({ query, kind, ...page }, context) =>
    queryIndex(context, documentFacet, (index) => {
      const all = entitiesIn(index);
      const found = (query ? entitiesMatching(all, query) : all).filter(
        (entity) => !kind || entity.kind === kind || [...entity.roles].some((role) => role === kind),
      );
      const lines =
        found.length === 0
          ? [`No ${kind ?? 'entity'} ${query ? `matches ${query}` : 'was found'}.${hint(query, all)}`]
          : pageOf(context, found, { maxResults: 50, ...page }, 'entities', (entity) =>
              entity.paths.some(index.shows) ? describeEntity(entity) : undefined,
            );
      return [...lines, ...gapsIn(index)].join('\n');
    }),
});

export const listEntityMentions = defineTool({
  name: 'list_entity_mentions',
  description:
    'List the messages and documents that name a person or an organization, oldest first, each with its date, line and the role played. role: "sender" gives every mail from someone, and "party" every contract.',
  input: z.object({
    entity: z.string().trim().min(1).max(300).describe('A name in any spelling, or an address'),
    role: z.enum(roles).optional(),
    maxResults: z.int().min(1).max(500).optional(),
    cursor,
  }),
  effects: () => [read('.')],
  run: ({ entity: name, role, ...page }, context) =>
    queryIndex(context, documentFacet, (index) => {
      const entity = theEntity(index, name);
      const mentions = mentionsOf(index, entity).filter(({ roles }) => !role || roles.has(role));
      const files = count(new Set(mentions.map(({ path }) => path)).size, 'file');
      const total = `${labelOf(entity)}: ${count(mentions.length, 'mention')}${role ? ` as ${role}` : ''} in ${files}`;
      const lines = pageOf(context, mentions, { maxResults: 100, ...page }, 'mentions', (mention) =>
        index.shows(mention.path) ? describeMention(mention) : undefined,
      );
      return [total, ...(mentions.length > 0 ? lines : []), ...gapsIn(index)].join('\n');
    }),
});

function theEntity(index: Index, name: string): Entity {
  const all = entitiesIn(index);
  const exact = entitiesCalled(all, name);
  const found = exact.length > 0 ? exact : entitiesMatching(all, name);
  const [only] = found;
  if (only && found.length === 1) return only;
  if (!only) {
    const message = `No entity matches ${name}.${hint(name, all)}`;
    throw new ToolError([message, ...gapsIn(index)].join('\n'), 'not-found');
  }
  throw new ToolError(`${name} fits several entities. Give one of: ${some(found.map(labelOf), '; ')}.`, 'invalid');
}

function hint(query: string | undefined, entities: readonly Entity[]): string {
  const names = entities.map(({ name }) => name);
  return query ? didYouMean(query, names) || ' search_docs finds a name that stands only in running text.' : '';
}

function pageOf<Item>(
  { outputChars }: Context,
  items: readonly Item[],
  { cursor = 0, maxResults }: { cursor?: number; maxResults: number },
  noun: string,
  describe: (item: Item) => string | undefined,
): string[] {
  const lines = items.slice(cursor, cursor + maxResults).map((item) => describe(item) ?? '[Withheld by policy.]');
  const shown = fitLines(lines, outputChars);
  return [...shown, ...pageNote(cursor, shown.length, items.length, noun)];
}

function labelOf({ name, addresses: [address = name] }: Entity): string {
  return address === name ? name : `${name} <${address}>`;
}

function describeEntity(entity: Entity): string {
  const { name, kind, names, addresses, paths } = entity;
  const others = [...names.filter((other) => other !== name), ...addresses.slice(1)];
  const played = roles.filter((role) => entity.roles.has(role)).join(', ');
  const also = others.length > 0 ? `. Also: ${some(others, '; ')}` : '';
  return `${labelOf(entity)}: ${kind}, ${count(paths.length, 'file')} (${played})${also}`;
}

function describeMention(mention: Mention): string {
  const { date, modified, title } = mention;
  const day = date?.slice(0, 10) ?? `${new Date(modified).toISOString().slice(0, 10)} (file time)`;
  return `${day} ${[...mention.roles].join(', ')}: ${describePlace(mention)}${title ? ` "${title}"` : ''}`;
}

function some(values: readonly string[], separator: string): string {
  const rest = values.length > maxListed ? ` and ${values.length - maxListed} more` : '';
  return values.slice(0, maxListed).join(separator) + rest;
}
