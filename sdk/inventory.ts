export interface FileInventory {
  /** The files that this call may read, sorted. */
  readonly paths: readonly string[];
  /** Key files and files under a path rule. These names are for filtering, never for showing. */
  readonly withheld: readonly string[];
  /** The listing hit its time or size limit. */
  readonly isCutShort: boolean;
}

/** The workspace's files as the index needs them. Both members need the effect `read('.')`. */
export interface Inventory {
  /** Equal for two calls to which the same path rules apply. */
  readonly view: string;
  /** The files that are not ignored and whose names match one of the globs, in any letter case. */
  list(globs: readonly string[]): Promise<FileInventory>;
}
