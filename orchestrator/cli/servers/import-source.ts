import { createReadStream } from 'node:fs';
import { looksLikeEntry, serverSections } from '../../../registry/servers/envelope.js';
import { ToolError } from '../../../sdk/errors.js';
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
    throw explainSystemError(error, `read ${file}`);
  });
  const config = parse(text, label);
  const configs = [claudeCodeProject(config, workspaceRoot), config].filter((part) => serverSections(part).length > 0);
  if (looksLikeEntry(config) && !isRecord(config.mcpServers))
    throw new ToolError(`${label} holds a server with no name. Wrap it: {"NAME": { … }}`, 'invalid');
  if (configs.length === 0)
    throw new ToolError(
      `${label} declares no servers. They go under "mcpServers" or "servers", or in TOML under [mcp_servers.NAME].`,
      'invalid',
    );
  return new Map(configs.toReversed().flatMap((part) => [...serversIn(part, label)]));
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
