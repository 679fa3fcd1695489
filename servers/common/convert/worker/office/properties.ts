import type { Facts, Person } from '../../document.js';
import { oneLine } from '../../markdown.js';
import type { OfficePackage } from './package.js';

/** The title, date and authors in a file's properties, with those who commented in it. */
export async function officeFacts(office: OfficePackage, commenters: readonly string[]): Promise<Facts> {
  const link = [...(await office.linksOf('')).values()].find(({ type }) => type === 'core-properties');
  const { root } = await office.part(link?.target ?? 'docProps/core.xml');
  const field = (name: string): string => oneLine(root.child(name)?.text ?? '');
  const named = (role: Person['role'], names: readonly string[]): Person[] =>
    [...new Set(names.map(oneLine))].filter(Boolean).map((name) => ({ role, name }));
  return {
    title: field('title') || undefined,
    date: [field('created'), field('modified')].find((date) => /^\d{4}-\d\d/.test(date) && Date.parse(date) > 0),
    people: [
      ...named('author', field('creator').split(';')),
      ...named('editor', [field('lastModifiedBy')]),
      ...named('commenter', commenters),
    ],
  };
}

export function commentLine(author: string | undefined, text: string, place = ''): string {
  return `Comment${place && ` on ${place}`}${author ? ` by ${author}` : ''}: ${oneLine(text)}`;
}
