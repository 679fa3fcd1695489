import type { Entry } from '../archive.js';

/** Text where the archive says that it is Unicode, and otherwise bytes in an encoding that it does not name. */
export type StoredName = string | Buffer;

export interface Header extends Pick<Entry, 'kind' | 'size' | 'obstacle'> {
  readonly name: StoredName;
  readonly target?: StoredName;
  readonly isExecutable: boolean;
  readonly modified?: Date;
}

export interface Member {
  readonly header: Header;
  /** Exactly `size` bytes, or it throws. It can be read only until the next member is asked for. */
  content(): AsyncIterable<Buffer>;
}

export interface Archive {
  readonly format: string;
  /** Known beforehand for a zip only. */
  readonly total?: number;
  readonly members: AsyncIterable<Member>;
}

/** No system takes a longer path. */
export const longestName = 4096;
