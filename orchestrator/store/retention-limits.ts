const day = 24 * 60 * 60 * 1000;

export const retentionMs = {
  /** Arguments and summaries. The record itself stays, so that the chain can be checked. */
  auditDetails: 90 * day,
  undo: 30 * day,
  spilledOutput: 7 * day,
  /** Counted from an approval's expiry. */
  approvals: day,
};

/** Past this, the oldest changes lose their undo before their time is up. */
export const maxUndoBytes = 2 * 1024 ** 3;

export const sweepEveryMs = day / 24;
