import { existsSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { ToolError } from '../../sdk/errors.js';
import type { Workspace } from '../host/workspaces.js';
import type { Services } from '../pipeline/services.js';
import { writeEditorTypes } from '../scripts/authoring/editor-types.js';
import { scriptName } from '../scripts/source/meta-schema.js';
import { scriptExtensions } from '../scripts/source/specifiers.js';
import { UsageError } from './usage-error.js';

export function scriptFolder(
  { services, workspace }: { services: Services; workspace: Workspace },
  scope: 'project' | 'user',
): string {
  return scope === 'project' ? workspace.wallOf('scripts').root : services.home.folder('scripts');
}

export function scriptFileIn(folder: string, name: string): string | undefined {
  return scriptExtensions.map((extension) => join(folder, name + extension)).find((path) => existsSync(path));
}

export function checkNewScriptName(folder: string, name: string): void {
  if (!scriptName.test(name)) throw new UsageError("A script's name is a letter, then letters, digits, _ or -.");
  const taken = scriptFileIn(folder, name);
  if (taken) throw new ToolError(`${taken} already exists. Edit it, or pick another name.`);
}

/** Returns its path. */
export function createScript(services: Services, folder: string, name: string, source: string): string {
  checkNewScriptName(folder, name);
  const path = join(folder, `${name}.ts`);
  writeEditorTypes(services, folder);
  writeFileSync(path, source, { flag: 'wx' });
  return path;
}
