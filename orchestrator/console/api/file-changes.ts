import { readFileSync, statSync } from 'node:fs';
import { join } from 'node:path';
import { sha256 } from '../../../policy/audit-chain.js';
import { relativeInside } from '../../../policy/wall.js';
import { count } from '../../../sdk/wording.js';
import type { Change } from '../../host/files/changes.js';
import { previewChanges } from '../../host/files/preview.js';
import type { Services } from '../../pipeline/services.js';
import type { JournalEntry } from '../../store/journal.js';
import type { FileChanges } from '../replies.js';
import { shownText } from './shown-text.js';

const maxShownChanges = 100;
const maxComparedBytes = 2 * 1024 * 1024;

/** What a call or a run changed, from the undo journal. Nothing if it changed no file, or was too long ago. */
export async function fileChangesOf(
  services: Services,
  owner: 'call' | 'run',
  id: string,
): Promise<FileChanges | undefined> {
  const entries = services.store().journal.entriesOf(owner, id).reverse();
  if (entries.length === 0) return undefined;
  const described = entries.slice(0, maxShownChanges).map((entry) => toChange(services, entry));
  const sections = [
    await previewChanges(described.filter((each) => typeof each !== 'string')),
    ...described.filter((each) => typeof each === 'string'),
    entries.length > maxShownChanges && `and ${count(entries.length - maxShownChanges, 'more change')}`,
  ];
  return {
    preview: shownText(services, sections.filter(Boolean).join('\n')),
    isUndone: entries.every(({ status }) => status === 'undone'),
  };
}

/** A sentence where there can be no diff. */
function toChange(services: Services, { step, project }: JournalEntry): Change | string {
  const { home, store } = services;
  const { journal, projects } = store();
  const own = join(home.realPath(), 'projects', project);
  const roots = [projects.require(project).folder ?? join(own, 'workspace'), own, home.realPath()];
  const shorten = (path: string): string => roots.map((root) => relativeInside(root, path)).find(Boolean) ?? path;
  if (step.type === 'move') return { step, path: shorten(step.from), destination: shorten(step.to) };

  const path = shorten(step.path);
  if (step.after.kind === 'link') return `link ${path} to ${step.after.target}`;
  if (step.after.kind !== 'file') return { step, path };
  // The journal keeps only what was replaced, so the newest content is in the file itself.
  const contentOf = (hash: string): Buffer | undefined =>
    readIfSame(join(journal.blobFolder(), hash), hash) ?? readIfSame(step.path, hash);
  const content = contentOf(step.after.hash);
  if (step.prefixBytes !== undefined)
    return content ? { step, path, content, previous: content.subarray(0, step.prefixBytes) } : `add to ${path}`;
  const previous = step.before.kind === 'file' ? contentOf(step.before.hash) : undefined;
  if (content && (previous || step.before.kind !== 'file')) return { step, path, content, previous };
  return `write ${path} (no diff: it is large, or another program has changed it since)`;
}

function readIfSame(path: string, hash: string): Buffer | undefined {
  try {
    const stats = statSync(path);
    const content = stats.isFile() && stats.size <= maxComparedBytes ? readFileSync(path) : undefined;
    return content && sha256(content) === hash ? content : undefined;
  } catch {
    return undefined;
  }
}
