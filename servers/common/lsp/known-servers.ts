import { posix } from 'node:path';
import { globsOf, type LanguageId, languageOf } from '../grammars/languages.js';
import type { ServerSettings } from './lsp.settings.js';

export interface ServerDefinition extends Readonly<ServerSettings> {
  readonly command: string;
  /** Files other than sources whose changes it has to hear of. */
  readonly projectFiles?: readonly string[];
  /** Earlier versions of the program are no language servers. */
  readonly since?: { readonly package: string; readonly major: number };
  /** It logs this once it knows the workspace's files. Its progress reports, which may never end, are then ignored. */
  readonly readyLog?: RegExp;
  /** It is told where the packages of the workspace's virtual environment are. */
  readonly takesSitePackages?: boolean;
}

function extensionsOf(...languages: LanguageId[]): string[] {
  return globsOf(languages).map((glob) => glob.slice('*'.length));
}

/** Left on, the server would download type packages by itself. */
const noDownloads = { disableAutomaticTypeAcquisition: true };

const scripts = {
  extensions: extensionsOf('typescript', 'tsx', 'javascript'),
  projectFiles: ['tsconfig*.json', 'jsconfig.json', 'package.json'],
};
const nativeTypeScript = {
  ...scripts,
  args: ['--lsp', '--stdio'],
  initializationOptions: { userPreferences: noDownloads },
  settings: { 'js/ts': noDownloads, typescript: noDownloads },
  trusted: true,
};
const python = { extensions: extensionsOf('python'), projectFiles: ['pyproject.toml', 'pyrightconfig.json'] };
const pyright = { ...python, args: ['--stdio'], readyLog: /^(Found \d+|No) source file/, takesSitePackages: true };

/**
 * In order of preference. Only a server that runs nothing from the workspace is `trusted`: the others load its
 * plugins or its compiler, run its build scripts, or write into it.
 */
export const knownServers: Readonly<Record<string, ServerDefinition>> = {
  typescript: { ...nativeTypeScript, command: 'tsc', since: { package: 'typescript', major: 7 } },
  tsgo: { ...nativeTypeScript, command: 'tsgo' },
  'typescript-language-server': {
    ...scripts,
    command: 'typescript-language-server',
    args: ['--stdio'],
    // The syntax server answers from one file alone while the project loads.
    initializationOptions: { disableAutomaticTypingAcquisition: true, tsserver: { useSyntaxServer: 'never' } },
  },
  pyright: { ...pyright, command: 'pyright-langserver', trusted: true },
  basedpyright: { ...pyright, command: 'basedpyright-langserver' },
  pylsp: { ...python, command: 'pylsp' },
  gopls: { command: 'gopls', extensions: extensionsOf('go'), projectFiles: ['go.mod', 'go.sum', 'go.work'] },
  'rust-analyzer': { command: 'rust-analyzer', extensions: extensionsOf('rust'), projectFiles: ['Cargo.toml'] },
  clangd: { command: 'clangd', extensions: extensionsOf('c', 'cpp'), projectFiles: ['compile_commands.json'] },
  jdtls: { command: 'jdtls', extensions: extensionsOf('java'), projectFiles: ['pom.xml', '*.gradle', '*.gradle.kts'] },
  'csharp-ls': { command: 'csharp-ls', extensions: extensionsOf('csharp'), projectFiles: ['*.csproj'] },
  'ruby-lsp': { command: 'ruby-lsp', extensions: extensionsOf('ruby') },
  intelephense: { command: 'intelephense', args: ['--stdio'], extensions: extensionsOf('php') },
};

export function languageIdOf(path: string): string {
  const extension = posix.extname(path).slice(1).toLowerCase();
  if (extension === 'tsx') return 'typescriptreact';
  if (extension === 'jsx') return 'javascriptreact';
  return languageOf(path) ?? extension;
}
