import * as z from 'zod';
import { defineTool, type Files, folderPath, read, readState } from '../../../sdk/authoring.js';
import { binariesOf, installedPackage, readPackageJson } from './package-json.js';

const groups = { dependencies: '', devDependencies: ', dev', optionalDependencies: ', optional' } as const;

export const listPackages = defineTool({
  name: 'list_packages',
  description:
    "List the private packages that npm_install added for sandboxed scripts, and the dependencies in the workspace's package.json, each with its installed version and its binaries.",
  input: z.object({ folder: folderPath.describe('Of the package.json') }),
  effects: () => [read('.'), readState('packages')],
  async run({ folder }, { fs, folders }) {
    const privateLines = await describeDependencies(folders.ofProject('packages'), '.');
    const workspaceLines = await describeDependencies(fs, fs.locate(folder).realPath);
    return [
      privateLines?.length ? 'Private packages:' : 'No private packages. npm_install adds them.',
      ...(privateLines ?? []),
      workspaceLines
        ? `In package.json:${workspaceLines.length > 0 ? '' : ' none.'}`
        : 'There is no package.json here.',
      ...(workspaceLines ?? []),
    ].join('\n');
  },
});

async function describeDependencies(files: Files, folder: string): Promise<string[] | undefined> {
  const manifest = await readPackageJson(files, folder);
  if (!manifest) return undefined;
  const lines: string[] = [];
  for (const group of ['dependencies', 'devDependencies', 'optionalDependencies'] as const) {
    for (const [name, wanted] of manifest[group]) {
      const installed = await installedPackage(files, folder, name);
      const binaries = installed ? [...binariesOf(installed).keys()] : [];
      const offers = binaries.length > 0 ? `, bin: ${binaries.join(' ')}` : '';
      lines.push(
        `${name} ${installed ? (installed.version ?? 'installed') : 'not installed'} (${wanted}${groups[group]})${offers}`,
      );
    }
  }
  return lines;
}
