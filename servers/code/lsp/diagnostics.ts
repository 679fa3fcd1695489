import { setTimeout as sleep } from 'node:timers/promises';
import type { Diagnostic, FullDocumentDiagnosticReport, Range } from 'vscode-languageserver-protocol';
import { count, shorten, ToolError } from '../../../sdk/authoring.js';
import type { Published } from '../../common/lsp/documents.js';
import type { Session } from '../../common/lsp/session.js';
import { describeLines } from './positions.js';

const severities = ['error', 'warning', 'note', 'hint'];
const maxMessageChars = 1000;
const pollMs = 25;
/** A server may send the syntax errors first and the type errors after them. */
const quietMs = 700;
const quietWhenCleanMs = 2000;
/** Some servers stay silent after a change that leaves their findings as they were. */
const republishMs = 3000;
const firstPublishMs = 15_000;

export async function diagnostics(session: Session, range: Range | undefined): Promise<string> {
  const { serverName, source } = session;
  const found = await diagnosticsIn(session, range);
  if (!found)
    throw new ToolError(
      `${serverName} has sent no diagnostics for ${source.path}, which does not show that it is clean.`,
    );
  const where = range ? describeLines(source, range) : source.path;
  if (found.length === 0) return `${serverName} found no problems in ${where}.`;
  const rows = found.map(({ range: { start }, severity = 1, code, message }) => {
    const text = shorten(typeof message === 'string' ? message : message.value, maxMessageChars);
    const label = [severities[severity - 1], code].filter(Boolean).join(' ');
    return `${source.path}:${start.line + 1}:${start.character + 1}: ${label}: ${text.replace(/\n\s*/g, '\n  ')}`;
  });
  return [`${serverName} found ${count(found.length, 'problem')} in ${where}:`, ...rows].join('\n');
}

/** Errors first. Nothing if the server has not said. */
export async function diagnosticsIn(session: Session, lines: Range | undefined): Promise<Diagnostic[] | undefined> {
  const all = session.server.pullsDiagnostics ? await pull(session) : await awaitPublished(session);
  const bySeverity = all?.toSorted(
    (a, b) => (a.severity ?? 1) - (b.severity ?? 1) || a.range.start.line - b.range.start.line,
  );
  return bySeverity?.filter(
    ({ range }) => !lines || (range.end.line >= lines.start.line && range.start.line <= lines.end.line),
  );
}

async function pull(session: Session): Promise<Diagnostic[] | undefined> {
  const { textDocument } = session;
  return (await session.ask<FullDocumentDiagnosticReport>('textDocument/diagnostic', { textDocument }))?.items;
}

/** The protocol does not mark a server's last word, so this takes what stands once the server has gone quiet. */
async function awaitPublished(session: Session): Promise<Diagnostic[] | undefined> {
  const { server, source, patience } = session;
  const { documents, connection } = server;
  const deadline = Date.now() + Math.min(firstPublishMs, patience.timeoutMs);
  for (;;) {
    if (!connection.isOpen) throw await connection.lost;
    if (server.pullsDiagnostics) return pull(session);
    const published = documents.publishedFor(source.path);
    if (published && !server.isBusy && Date.now() > finalAt(published, documents.changedAt))
      return published.diagnostics;
    if (Date.now() > deadline) {
      session.notes.add(`[${session.serverName} has not finished checking, so this may be incomplete.]`);
      return published?.diagnostics;
    }
    await sleep(pollMs, undefined, { signal: patience.signal });
  }
}

function finalAt({ diagnostics, at }: Published, changedAt: number): number {
  if (at < changedAt) return changedAt + republishMs;
  return at + (diagnostics.length > 0 ? quietMs : quietWhenCleanMs);
}
