/** The largest file that is read whole or edited. Larger ones are read in chunks. */
export const maxFileBytes = 64 * 1024 * 1024;

export const chunkBytes = 1024 * 1024;

export interface FileInfo {
  readonly kind: 'file' | 'dir' | 'special';
  readonly size: number;
  readonly modified: Date;
}

export interface Location {
  /** From the root, with forward slashes and with links resolved. */
  readonly realPath: string;
  readonly absolute: string;
}

export interface FolderEntry {
  readonly name: string;
  readonly kind: 'file' | 'dir' | 'link' | 'special';
  readonly size: number;
  /** Of a file. */
  readonly modified?: Date;
}

export interface Listing {
  /** Folders first, then by name. */
  readonly entries: readonly FolderEntry[];
  readonly ignored: number;
  /** Entries that a path rule hides. */
  readonly withheld: number;
}

export interface FileSelection {
  /** The folder or file to search. */
  readonly path: string;
  /** Globs; one without a slash matches at any depth. An exclusion beats an inclusion. */
  readonly include?: readonly string[];
  readonly exclude?: readonly string[];
  readonly includeIgnored?: boolean;
  readonly timeoutMs?: number;
}

export interface FindQuery extends FileSelection {
  readonly caseInsensitive?: boolean;
}

export interface FindResult {
  /** Sorted. */
  readonly paths: readonly string[];
  readonly withheld: number;
  readonly unreadable: readonly string[];
  readonly timedOut: boolean;
}

export interface GrepQuery extends FileSelection {
  readonly pattern: string;
  readonly literal?: boolean;
  readonly caseInsensitive?: boolean;
  /** Which matching lines to fetch. Without it, only counts come back. */
  readonly page?: { readonly skip: number; readonly take: number; readonly contextLines: number };
}

export interface GrepLine {
  readonly path: string;
  readonly line: number;
  readonly text: string;
  readonly isMatch: boolean;
}

export interface GrepResult {
  /** Files with at least one matching line, sorted. */
  readonly files: readonly { readonly path: string; readonly matches: number }[];
  readonly lines: readonly GrepLine[];
  /** Key files and files under a path rule, whether or not they match. */
  readonly withheld: number;
  readonly binary: number;
  readonly unreadable: readonly string[];
  readonly timedOut: boolean;
}

/** Locked files. What is written here takes effect together, when the edit's function returns. */
export interface Draft {
  exists(path: string): boolean;
  read(path: string): Promise<Buffer>;
  /** Creates missing parent folders. `mode` applies to a new file; an existing one keeps its own. */
  write(path: string, content: Buffer, options?: { mode?: number }): void;
  remove(path: string): void;
  /** Of a file, which keeps its mode. */
  move(from: string, to: string): Promise<void>;
}

/** `path` leads down from the tree's folder, with forward slashes and without `.` or `..`. */
export type TreeEntry =
  | { readonly kind: 'dir'; readonly path: string }
  | { readonly kind: 'link'; readonly path: string; readonly target: string }
  /** `staged` names the file in the staging folder that has its content, mode and time. `hash` is its SHA-256. */
  | { readonly kind: 'file'; readonly path: string; readonly staged: string; readonly hash: string };

/**
 * A walled folder. Each use is checked against the wall, the call's effects and the path rules, after
 * symbolic links are resolved. Each change is journalled for undo.
 */
export interface Files {
  /** The folder itself, as an absolute path. */
  readonly root: string;
  /** Checks a path as for reading, so that a worker or a program can be pointed at it. It need not exist. */
  locate(path: string): Location;
  /**
   * For a hit from an index or a program: whether the call may show what is in the file, or with `look` its name.
   * It never asks. Ask only about what will be shown, since the call's record then names the file.
   */
  shows(path: string, access?: 'read' | 'look'): boolean;
  stat(path: string): Promise<FileInfo | undefined>;
  read(path: string): Promise<Buffer>;
  /** A file of any size, `chunkBytes` at a time but for the last. Leaving the loop closes it. */
  chunks(path: string): AsyncIterable<Buffer>;
  list(path: string, options?: { includeIgnored?: boolean }): Promise<Listing>;
  find(query: FindQuery): Promise<FindResult>;
  grep(query: GrepQuery): Promise<GrepResult>;
  /** Reads and changes files under a lock that other processes respect. All of it is kept, or none. */
  edit<Result>(paths: readonly string[], change: (draft: Draft) => Promise<Result>): Promise<Result>;
  write(path: string, content: Buffer): Promise<void>;
  /** False if the folder was there already. */
  mkdir(path: string): Promise<boolean>;
  /** Returns how many files and links went. */
  remove(path: string, options?: { recursive?: boolean }): Promise<number>;
  move(from: string, to: string, options?: { overwrite?: boolean }): Promise<void>;
  /**
   * Adds many files of any size below a folder: all of them, or none. `stage` gets a private folder, which a worker
   * may fill; in a plan it need not. No entry goes through a link, and no new link may lead out of the folder.
   * Returns the paths that were replaced.
   */
  addTree(
    folder: string,
    stage: (stagingFolder: string) => Promise<readonly TreeEntry[]>,
    options?: { overwrite?: boolean },
  ): Promise<string[]>;
}
