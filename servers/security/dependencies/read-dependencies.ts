import { parseCargoLock, parseCargoManifest } from './cargo.js';
import type { Dependency } from './dependency.js';
import { parseGoMod } from './go.js';
import { parseNpmLock, parsePackageJson, parsePnpmLock, parseYarnLock } from './node.js';
import { parsePipfileLock, parsePyproject, parsePythonLock, parseRequirements } from './python.js';

export type DependencyParser = (text: string) => Dependency[];

const parsers: readonly (readonly [name: RegExp, DependencyParser])[] = [
  [/(^|\/)package\.json$/, parsePackageJson],
  [/(^|\/)(package-lock|npm-shrinkwrap)\.json$/, parseNpmLock],
  [/(^|\/)pnpm-lock\.yaml$/, parsePnpmLock],
  [/(^|\/)yarn\.lock$/, parseYarnLock],
  [/(^|\/)(requirements\/[^/]+|[^/]*requirements[^/]*)\.txt$/, parseRequirements],
  [/(^|\/)pyproject\.toml$/, parsePyproject],
  [/(^|\/)((poetry|uv|pdm)\.lock|pylock\.toml)$/, parsePythonLock],
  [/(^|\/)Pipfile\.lock$/, parsePipfileLock],
  [/(^|\/)go\.mod$/, parseGoMod],
  [/(^|\/)Cargo\.lock$/, parseCargoLock],
  [/(^|\/)Cargo\.toml$/, parseCargoManifest],
];

/** A parser takes text with line feeds, and throws if the file is damaged. */
export function dependencyParserFor(path: string): DependencyParser | undefined {
  return parsers.find(([name]) => name.test(path))?.[1];
}
