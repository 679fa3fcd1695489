import type { Desk } from '../desk.js';
import type { Replies } from '../replies.js';
import type { Received, RequestName } from '../requests.js';

export type Handlers = {
  readonly [Name in RequestName]: (input: Received<Name>, desk: Desk) => Replies[Name] | Promise<Replies[Name]>;
};

/** Those whose names start with one of these words. */
export type HandlersOf<Group extends string> = Pick<Handlers, Extract<RequestName, `${Group}${string}`>>;
