import type { Place, Wall } from './wall.js';

/** `look` sees that something exists, `read` sees its content. */
export type Access = 'look' | 'read' | 'write';

/** A walled folder, and who may do what in it during one call. */
export interface Area {
  /** As the undo journal names it. */
  readonly name: string;
  readonly wall: Wall;
  /** Whether `.gitignore` files and dependency folders mean anything here. */
  readonly honoursIgnores: boolean;
  /** Whether anything but key files can be withheld. If not, a search has less to count. */
  readonly hasPathRules: boolean;
  /** Throws unless the call may do this. */
  require(access: Access, place: Place): void;
  requireMove(from: Place, to: Place): void;
  /** For what a search or listing comes across: false leaves it out. */
  shows(access: 'look' | 'read', place: Pick<Place, 'path' | 'realPath'>): boolean;
  /** Notes that the call's output holds something from this file. */
  noteSource(realPath: string): void;
}
