import { cpSync, existsSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import type { Services } from '../../pipeline/services.js';
import { sdkFolder } from '../source/shipped.js';
import { sdkModules, sdkNames, sdkSpecifier } from '../source/specifiers.js';
import { toolDeclarations } from './tool-types.js';

const typesFolder = '.gezel-types';

/** Makes an editor that opens the folder know the SDK and the tools. The types are replaced; the user's own files stay. */
export function writeEditorTypes({ installation, catalog }: Services, folder: string): void {
  const types = join(folder, typesFolder);
  rmSync(types, { recursive: true, force: true });
  cpSync(join(sdkFolder(installation), 'types'), types, { recursive: true });
  writeFileSync(join(types, 'tools.d.ts'), toolDeclarations(catalog.manifest.tools, './index.js'));

  const compilerOptions = {
    target: 'ES2023',
    module: 'Preserve',
    moduleDetection: 'force',
    strict: true,
    noEmit: true,
    allowImportingTsExtensions: true,
    paths: sdkPaths(typesFolder),
  };
  const config = join(folder, 'tsconfig.json');
  const content = { compilerOptions, include: ['**/*', `${typesFolder}/tools.d.ts`] };
  if (!existsSync(config)) writeFileSync(config, `${JSON.stringify(content, null, 2)}\n`);
}

/** TypeScript's `paths`, for the SDK's types in that folder. */
export function sdkPaths(folder: string): Record<string, string[]> {
  const paths = sdkNames.flatMap((name) =>
    sdkModules.map((module) => [sdkSpecifier(name, module), [`./${sdkSpecifier(folder, module)}/index.d.ts`]]),
  );
  return Object.fromEntries(paths);
}
