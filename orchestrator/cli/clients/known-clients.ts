import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { join } from 'node:path';

export interface Client {
  readonly title: string;
  /** The key that holds its servers. */
  readonly section: string;
  /** What it wants in a stdio entry besides `command`, `args` and `env`. */
  readonly extraFields?: Readonly<Record<string, unknown>>;
  /** From a project's folder. Claude Desktop has no projects. */
  readonly projectFile?: string;
  /** Other files in a project from which it loads servers. */
  readonly alsoReads?: readonly string[];
  /** Its entry for an address. Claude Desktop's config has none. */
  readonly remote?: {
    readonly fields?: Readonly<Record<string, unknown>>;
    readonly headersKey: string;
    /** Names a further certificate to trust. */
    readonly certificateVariable?: string;
  };
  userFile(): string;
}

const nodeRemote = { fields: { type: 'http' }, headersKey: 'headers', certificateVariable: 'NODE_EXTRA_CA_CERTS' };

const codexFields = {
  // Otherwise Codex sends its first request to the model before the tools have loaded.
  required: true,
  // Gezel asks for itself. Otherwise Codex would ask before each change too, and `codex exec` would refuse them all.
  default_tools_approval_mode: 'approve',
};

/** The features that give Codex tools with which it reaches files, programs or services. */
export const codexToolFeatures = [
  'shell_tool',
  'view_image',
  'image_generation',
  'browser_use',
  'computer_use',
  'apps',
  'plugins',
];

export const clientIds = ['claude-desktop', 'claude-code', 'cursor', 'vscode', 'copilot', 'codex', 'gemini'] as const;
export type ClientId = (typeof clientIds)[number];

export const clients: Readonly<Record<ClientId, Client>> = {
  'claude-desktop': {
    title: 'Claude Desktop',
    section: 'mcpServers',
    userFile: () => join(claudeStoreFolder() ?? applicationSettings(), 'Claude', 'claude_desktop_config.json'),
  },
  'claude-code': {
    title: 'Claude Code',
    section: 'mcpServers',
    extraFields: { type: 'stdio' },
    projectFile: '.mcp.json',
    remote: nodeRemote,
    userFile: () => join(process.env.CLAUDE_CONFIG_DIR || homedir(), '.claude.json'),
  },
  cursor: {
    title: 'Cursor',
    section: 'mcpServers',
    projectFile: '.cursor/mcp.json',
    remote: { headersKey: 'headers' },
    userFile: () => join(homedir(), '.cursor', 'mcp.json'),
  },
  vscode: {
    title: 'VS Code',
    section: 'servers',
    extraFields: { type: 'stdio' },
    projectFile: '.vscode/mcp.json',
    alsoReads: ['.mcp.json'],
    remote: { fields: { type: 'http' }, headersKey: 'headers' },
    userFile: () => join(applicationSettings(), 'Code', 'User', 'mcp.json'),
  },
  copilot: {
    title: 'Copilot CLI',
    section: 'mcpServers',
    extraFields: { type: 'local', tools: ['*'] },
    projectFile: '.github/mcp.json',
    alsoReads: ['.mcp.json'],
    remote: { ...nodeRemote, fields: { type: 'http', tools: ['*'] } },
    userFile: () => join(process.env.COPILOT_HOME || join(homedir(), '.copilot'), 'mcp-config.json'),
  },
  codex: {
    title: 'Codex',
    section: 'mcp_servers',
    extraFields: codexFields,
    projectFile: '.codex/config.toml',
    remote: { fields: codexFields, headersKey: 'http_headers', certificateVariable: 'CODEX_CA_CERTIFICATE' },
    userFile: () => join(process.env.CODEX_HOME || join(homedir(), '.codex'), 'config.toml'),
  },
  gemini: {
    title: 'Gemini CLI',
    section: 'mcpServers',
    projectFile: '.gemini/settings.json',
    remote: nodeRemote,
    userFile: () => join(homedir(), '.gemini', 'settings.json'),
  },
};

/** Claude Code keeps its permissions and variables apart from its servers. */
export function claudeSettingsFile(): string {
  return join(process.env.CLAUDE_CONFIG_DIR || join(homedir(), '.claude'), 'settings.json');
}

function applicationSettings(): string {
  if (process.platform === 'darwin') return join(homedir(), 'Library', 'Application Support');
  if (process.platform === 'win32') return process.env.APPDATA || join(homedir(), 'AppData', 'Roaming');
  return process.env.XDG_CONFIG_HOME || join(homedir(), '.config');
}

/** The MSIX build of Claude Desktop reads a private copy of `%APPDATA%`. */
function claudeStoreFolder(): string | undefined {
  const packages = join(process.env.LOCALAPPDATA ?? '', 'Packages');
  if (process.platform !== 'win32' || !existsSync(packages)) return undefined;
  const name = readdirSync(packages).find((entry) => entry.startsWith('Claude_'));
  return name && join(packages, name, 'LocalCache', 'Roaming');
}
