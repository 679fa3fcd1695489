import type { CreateFile, DeleteFile, RenameFile, TextEdit, WorkspaceEdit } from 'vscode-languageserver-protocol';
import { count } from '../../../sdk/authoring.js';
import type { Session } from '../../common/lsp/session.js';
import { Source } from '../../common/lsp/sources.js';
import { toLineFeeds } from '../../common/text/text-document.js';
import { unifiedDiff } from '../../common/text/unified-diff.js';

export interface EditPreview {
  /** A diff for each file, as apply_patch takes it. */
  readonly patches: readonly string[];
  /** Parts of the edit that the patches do not hold, as sentences. */
  readonly gaps: readonly string[];
}

/** What a server's edit would do. Nothing is written. */
export async function previewEdit(session: Session, edit: WorkspaceEdit): Promise<EditPreview> {
  const changes =
    edit.documentChanges ??
    Object.entries(edit.changes ?? {}).map(([uri, edits]) => ({ textDocument: { uri }, edits }));
  const files = new Map<string, { before?: Source; after: Source }>();
  const unreachable = new Set<string>();
  const gaps: string[] = [];

  for (const change of changes) {
    if ('kind' in change && change.kind !== 'create') {
      gaps.push(describeOperation(session, change));
      continue;
    }
    const uri = 'kind' in change ? change.uri : change.textDocument.uri;
    const target = session.locate(uri);
    const file = target.kind === 'workspace' && (files.get(target.path) ?? (await begin(session, target.path, change)));
    if (!file) {
      unreachable.add(uri);
      continue;
    }
    const edits = 'edits' in change ? change.edits.flatMap((one) => ('newText' in one ? one : [])) : [];
    files.set(file.after.path, { ...file, after: new Source(file.after.path, applyEdits(file.after, edits)) });
  }

  if (unreachable.size > 0) {
    gaps.push(
      `INCOMPLETE: it also changes ${count(unreachable.size, 'file')} that cannot be shown (outside the workspace, withheld by a path rule, or unreadable).`,
    );
  }
  const patches = [...files].flatMap(([path, { before, after }]) => {
    const hunks = unifiedDiff(toLineFeeds(before?.text ?? ''), toLineFeeds(after.text), { contextLines: 2 });
    return hunks ? `--- ${before ? `a/${path}` : '/dev/null'}\n+++ b/${path}\n${hunks}` : [];
  });
  return { patches: patches.sort(), gaps };
}

/** Every range refers to the text as it was. Insertions at one place keep their order. */
export function applyEdits(source: Source, edits: readonly TextEdit[]): string {
  const splices = edits
    .map(({ range, newText }) => ({ start: source.offsetOf(range.start), end: source.offsetOf(range.end), newText }))
    .sort((left, right) => left.start - right.start || left.end - right.end);
  let text = '';
  let copiedTo = 0;
  for (const { start, end, newText } of splices) {
    // A file that is in two projects can get each edit twice.
    if (start < copiedTo) continue;
    text += source.text.slice(copiedTo, start) + newText;
    copiedTo = end;
  }
  return text + source.text.slice(copiedTo);
}

async function begin(
  session: Session,
  path: string,
  change: CreateFile | { edits: unknown },
): Promise<{ before?: Source; after: Source } | undefined> {
  const before = await session.read(path);
  if (before) return { before, after: before };
  return 'kind' in change ? { after: new Source(path, '') } : undefined;
}

function describeOperation(session: Session, change: RenameFile | DeleteFile): string {
  const nameOf = (uri: string): string => {
    const target = session.locate(uri);
    return target.kind === 'withheld' ? 'a withheld file' : target.path;
  };
  return change.kind === 'rename'
    ? `After the patch, move ${nameOf(change.oldUri)} to ${nameOf(change.newUri)}.`
    : `After the patch, delete ${nameOf(change.uri)}.`;
}
