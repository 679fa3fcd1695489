import { createReadStream } from 'node:fs';
import { serverSections } from '../../../registry/servers/envelope.js';
import { codeOf, ToolError } from '../../../sdk/errors.js';
import { expandTilde } from '../../config/home.js';
import { parseConfigObject, serversIn } from '../../config/servers/server-file.js';
import { explainSystemError } from '../../host/files/system-errors.js';
import { isRecord } from '../../pipeline/arguments.js';
import { formatOf } from '../clients/config-formats.js';
import { readText } from '../standard-input.js';

/** Claude Code keeps much else in the file that holds its servers. */
const maxSourceBytes = 16 * 1024 * 1024;

/** The entries in another client's config, or with `-` on stdin, as written. */
export async function readImportSource(file: string, workspaceRoot: string): Promise<Map<string, unknown>> {
  const label = file === '-' ? 'The input' : file;
  const text = await readText(
    file === '-' ? process.stdin : createReadStream(expandTilde(file)),
    maxSourceBytes,
    label,
  ).catch((error) => {
    if (codeOf(error) === 'ENOENT')
      throw new ToolError(`${file} does not exist. Name a client's config file, or - for stdin.`, 'not-found');
    if (codeOf(error) === 'EISDIR') throw new ToolError(`${file} is a folder. Name the config file in it.`, 'invalid');
    throw explainSystemError(error, `read ${file}`);
  });
  const config = parse(withoutCodeFence(text), label);
  const project = claudeCodeProject(config, workspaceRoot);
  const entries = new Map([...serversIn(config, label), ...serversIn(project, label)]);
  if (serverSections(config).length + serverSections(project).length > 0) return entries;
  throw new ToolError(
    `${label} declares no servers. They go under "mcpServers" or "servers", or in TOML under [mcp_servers.NAME].`,
    'invalid',
  );
}

/** As when it is copied from a README. The lines keep their numbers. */
function withoutCodeFence(text: string): string {
  return text.trimStart().startsWith('```') ? text.replace(/^[ \t]*```\w*/gm, '') : text;
}

function parse(text: string, label: string): Record<string, unknown> {
  // Documentation often shows an entry without the braces around it.
  if (/^\s*"[^"\n]*"\s*:/.test(text)) return parseConfigObject(`{${text}\n}`, label);
  const isToml = /\.toml$/i.test(label) || (!/\.jsonc?$/i.test(label) && /^\s*(#|\[\s*[\w"'[]|[\w.-]+\s*=)/.test(text));
  return isToml ? formatOf('.toml').parse(text, label) : parseConfigObject(text, label);
}

/** `claude mcp add` puts a server under the folder that it ran in. */
function claudeCodeProject({ projects }: Record<string, unknown>, workspaceRoot: string): Record<string, unknown> {
  const project = isRecord(projects)
    ? (projects[workspaceRoot] ?? projects[workspaceRoot.replaceAll('\\', '/')])
    : undefined;
  return isRecord(project) ? { mcpServers: project.mcpServers } : {};
}
