import type { Context } from '../../../sdk/authoring.js';
import { Crew } from '../crew/crew.js';
import type { Author } from './notes.js';

/** A gezel signs with its name, and an outside client with the client's. Needs `readState('crew')`. */
export function authorOf(context: Context): Author {
  const { gezel: gezelId, agent, caller } = context.call;
  const name = agent ? new Crew(context).list().find(({ id }) => id === gezelId)?.name : caller;
  return { kind: 'gezel', gezelId, name: name ?? gezelId };
}
