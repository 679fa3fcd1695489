import * as z from 'zod';
import { readState, state } from '../../../sdk/authoring.js';

/** Worst first. */
export const issueSeverities = ['major', 'minor', 'info'] as const;
export const issueStatuses = ['open', 'in_progress', 'resolved', 'dismissed'] as const;
export const dismissalReasons = ['not_an_issue', 'duplicate', 'wont_fix'] as const;

export type IssueSeverity = (typeof issueSeverities)[number];
export type IssueStatus = (typeof issueStatuses)[number];
export type IssueSource = 'model' | 'parser' | 'rule';

export const issueRecordsName = 'file-issues';
export const readsIssues = readState(issueRecordsName);
export const changesIssues = state(issueRecordsName);

export const issueRef = z.string().trim().min(1).max(40).describe('Such as BW-12');

/** An issue as a review words it. */
export interface Remark {
  readonly source: IssueSource;
  readonly severity: IssueSeverity;
  readonly category: string;
  readonly message: string;
  /** Null where it is about the whole file. */
  readonly line: number | null;
}

/** A remark, with what it is known by after the lines around it have moved. */
export interface Sighting extends Remark {
  /** A hash of its line's text. */
  readonly anchor: string;
  /** The definition around its line, or empty. */
  readonly symbol: string;
}

export interface FileIssue extends Sighting {
  /** The n of `BW-n`. */
  readonly number: number;
  readonly path: string;
  readonly status: IssueStatus;
  readonly dismissalReason: string | null;
  readonly seen: number;
  /** Whether the file's latest review had it. */
  readonly isReported: number;
  readonly createdAt: string;
  readonly lastSeenAt: string;
}

export function refOf({ number }: FileIssue): string {
  return `BW-${number}`;
}

export function isClosed({ status }: FileIssue): boolean {
  return status === 'resolved' || status === 'dismissed';
}

export function worstFirst(left: FileIssue, right: FileIssue): number {
  return issueSeverities.indexOf(left.severity) - issueSeverities.indexOf(right.severity) || left.number - right.number;
}

/** Such as `BW-3 major injection src/db.ts:12 [open, by rule] Request data reaches…`. */
export function describeIssue(issue: FileIssue & { readonly staleness?: string }): string {
  const { severity, category, path, line, status, dismissalReason, seen, source, staleness, message } = issue;
  const marks = [status, dismissalReason, seen && 'seen', `by ${source}`, staleness && `stale: ${staleness}`];
  const place = line === null ? path : `${path}:${line}`;
  return `${refOf(issue)} ${severity} ${category} ${place} [${marks.filter(Boolean).join(', ')}] ${message}`;
}
