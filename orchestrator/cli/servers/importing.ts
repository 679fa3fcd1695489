import { workspaceRootOf } from '../../actions/servers/declarations.js';
import { importEntries } from '../../actions/servers/importing.js';
import type { Report } from '../command.js';
import type { Invocation } from '../invocation.js';
import { readImportSource } from './import-source.js';

export async function importServers(invocation: Invocation): Promise<Report> {
  const written = await readImportSource(invocation.argument(1, 'FILE, or - for stdin,'), workspaceRootOf(invocation));
  const { text, ...json } = await importEntries(invocation, written, invocation.flag('dry-run'));
  return { json, text };
}
