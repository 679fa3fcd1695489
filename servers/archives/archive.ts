import type { TreeEntry } from '../../sdk/files.js';

/** What the tools ask of the worker, and what it answers. */
export interface ArchiveRequest {
  /** As the caller wrote it. */
  readonly path: string;
  readonly absolute: string;
  /** Of the names that the archive does not mark as UTF-8. */
  readonly encoding?: string;
}

export interface Entry {
  /** As the archive has it, with forward slashes. */
  readonly name: string;
  readonly kind: 'file' | 'dir' | 'link' | 'hardlink';
  readonly size: number;
  readonly target?: string;
  /** Why it cannot be extracted, continuing its name: "needs a password". */
  readonly obstacle?: string;
}

export interface ListRequest extends ArchiveRequest {
  readonly offset: number;
  readonly maxEntries: number;
}

export interface Listing {
  readonly format: string;
  readonly entries: readonly Entry[];
  /** Missing for a tar that was not read to its end. */
  readonly total?: number;
  /** Set where names were not UTF-8 and no encoding was given. */
  readonly guessedEncoding?: string;
}

export interface ExtractRequest extends ArchiveRequest {
  /** Entries, or folders of them. The default is all. */
  readonly only?: readonly string[];
  readonly limits: { readonly maxMegabytes: number; readonly maxEntries: number };
}

export interface Extraction {
  readonly tree: readonly TreeEntry[];
  readonly bytes: number;
  readonly skipped: readonly Entry[];
  readonly guessedEncoding?: string;
  /** Changes whenever the archive is written to or replaced. */
  readonly stamp: string;
}
