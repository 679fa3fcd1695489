import type { Hover, Position } from 'vscode-languageserver-protocol';
import { count, ToolError } from '../../../sdk/authoring.js';
import { type Locations, listLocations, type Place, placesOf, referencesAt } from '../../common/lsp/locations.js';
import type { Session } from '../../common/lsp/session.js';
import { describePosition } from './positions.js';

const jumps = {
  definition: { request: 'definition', noun: 'definition' },
  type_definition: { request: 'typeDefinition', noun: 'type definition' },
  implementation: { request: 'implementation', noun: 'implementation' },
} as const;

export async function jump(session: Session, kind: keyof typeof jumps, position: Position): Promise<string> {
  const { request, noun } = jumps[kind];
  session.require(`${request}Provider`, `${noun}s`);
  if (kind === 'implementation') await session.openFilesThatMention(position);
  const answer = await session.ask<Locations>(`textDocument/${request}`, session.at(position));
  return listPlaces(session, noun, position, await placesOf(session, answer));
}

export async function references(session: Session, position: Position): Promise<string> {
  return listPlaces(session, 'reference', position, await referencesAt(session, position));
}

export async function hover(session: Session, position: Position): Promise<string> {
  session.require('hoverProvider', 'hover');
  const subject = describePosition(session.source, position);
  // A hover quotes the definition: its comment, and the value of a constant.
  const definitions = session.server.capabilities.definitionProvider
    ? listLocations(await session.ask<Locations>('textDocument/definition', session.at(position)))
    : [];
  if (definitions.some(({ uri }) => session.locate(uri).kind === 'withheld'))
    throw new ToolError(`${subject} is defined in a file that a path rule withholds.`, 'denied');
  const answer = await session.ask<Hover>('textDocument/hover', session.at(position));
  const parts = [answer?.contents ?? []].flat().map((part) => (typeof part === 'string' ? part : part.value).trim());
  return parts.filter(Boolean).join('\n\n') || `${session.serverName} knows nothing of ${subject}.`;
}

function listPlaces(session: Session, noun: string, position: Position, places: readonly Place[]): string {
  const amount = places.length > 0 ? count(places.length, noun) : `no ${noun}`;
  const heading = `${session.serverName} found ${amount} for ${describePosition(session.source, position)}`;
  const rows = places.map(
    ({ path, line, column, text }) => `${path}:${line}:${column}: ${text ?? '(outside the workspace)'}`,
  );
  return [`${heading}${places.length > 0 ? ':' : '.'}`, ...rows].join('\n');
}
