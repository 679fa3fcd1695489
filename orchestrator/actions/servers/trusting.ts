import type { DeclaredServer } from '../../config/servers/declared-server.js';
import type { Workspace } from '../../host/workspaces.js';
import { showControlCharacters } from '../../pipeline/approval-text.js';
import type { Services } from '../../pipeline/services.js';
import { recordUserAction } from '../record.js';

export function awaitsTrust({ isTrusted, target, status }: DeclaredServer): boolean {
  return !isTrusted && target !== undefined && status !== 'self' && status !== 'disabled';
}

/** What a person reads before trusting it. */
export function describeDeclaration({ name, source, target, summary, prefix, envFileNames }: DeclaredServer): string {
  const pairs = (label: string, values: object = {}): string[] =>
    Object.entries(values)
      .filter(([, value]) => value !== undefined)
      .map(([key, value]) => `${label} ${key} = ${value}`);
  const details =
    target?.type === 'stdio'
      ? [
          `runs ${summary}`,
          target.cwd && `in ${target.cwd}`,
          ...pairs('env', target.env),
          target.envFile && `envFile ${target.envFile}, which sets ${envFileNames.join(', ') || 'nothing'}`,
        ]
      : [`connects to ${summary}`, ...pairs('header', target?.headers), ...pairs('oauth', target?.oauth)];
  const lines = [`${name}, in ${source}`, ...details, prefix !== undefined && `prefixes its tools with "${prefix}"`];
  // A line break in a value could pass for a line of ours, or push the command off the screen.
  return lines.flatMap((line) => (line ? showControlCharacters(line.replaceAll('\n', '\\n')) : [])).join('\n  ');
}

/** The hashes are those of what was shown, whatever the files say by now. */
export function trustServers(
  services: Services,
  { root, project }: Workspace,
  shown: readonly Pick<DeclaredServer, 'name' | 'hash'>[],
): string {
  const summary = `Trusted ${shown.map(({ name }) => name).join(', ')} in ${root}.`;
  recordUserAction(services, { kind: 'server.trusted', tool: 'trust', project, summary });
  services.declaredServers().trust.add(
    root,
    shown.map(({ hash }) => hash),
  );
  return summary;
}
