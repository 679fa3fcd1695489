import * as z from 'zod';
import { defineTool, read, readState } from '../../../sdk/authoring.js';
import { trackIssues } from '../../common/file-issues/anchors.js';
import { issueRef, readsIssues, refOf } from '../../common/file-issues/issue.js';
import { IssueRecords } from '../../common/file-issues/issue-records.js';
import { TaskStore } from '../../common/tasks/store.js';

export const getFileIssue = defineTool({
  name: 'get_file_issue',
  description:
    'Get the record of one file issue by its BW-n reference: the file, the line where that code stands now, severity, message and status. stale means that the code has changed or is no longer reported.',
  input: z.object({ ref: issueRef }),
  effects: () => [readsIssues, readState('tasks'), read('.')],
  async run({ ref }, context) {
    const stored = new IssueRecords(context).require(ref);
    const [tracked] = await trackIssues(context.fs, [stored]);
    const { path, severity, category, message, source, status, dismissalReason, createdAt, lastSeenAt } = stored;
    return {
      ref: refOf(stored),
      path,
      line: tracked?.line ?? undefined,
      severity,
      category,
      message,
      source,
      status,
      dismissalReason: dismissalReason ?? undefined,
      taskRef: new TaskStore(context).linkedTo(refOf(stored))?.ref,
      seen: stored.seen === 1,
      stale: tracked?.staleness !== undefined,
      staleReason: tracked?.staleness,
      createdAt,
      lastSeenAt,
    };
  },
});
