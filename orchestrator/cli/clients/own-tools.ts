import type { ClientConfigs } from './client-config.js';
import { type ClientId, claudeSettingsFile, clients, codexToolFeatures } from './known-clients.js';
import type { Setting } from './reversal.js';

/** A client's own tools, which go round Gezel. */
interface OwnTools {
  /** What turns them off, where its config can. */
  switches?(): Setting[];
  /** What is on even then, and what to do about it. */
  readonly remains?: string;
}

const claudeTools = [
  ...['Bash', 'PowerShell', 'Monitor', 'Edit', 'Write', 'NotebookEdit', 'EnterWorktree'],
  ...['Read', 'Glob', 'Grep', 'WebFetch', 'WebSearch'],
];

const ownTools: Readonly<Record<ClientId, OwnTools>> = {
  'claude-desktop': { remains: 'its connectors and extensions (turn them off in its settings)' },
  'claude-code': {
    switches: () => [{ file: claudeSettingsFile(), keys: ['permissions', 'deny'], value: claudeTools, adds: true }],
  },
  cursor: { remains: 'its own edit and terminal tools (no config file turns them off)' },
  vscode: { remains: 'its own edit and terminal tools (turn them off under Configure Tools in the chat)' },
  copilot: { remains: 'its own edit and shell tools (start it with --available-tools=gezel)' },
  codex: {
    switches() {
      const file = clients.codex.userFile();
      return [
        ...codexToolFeatures.map((name) => ({ file, keys: ['features', name], value: false })),
        { file, keys: ['web_search'], value: 'disabled' },
        { file, keys: ['sandbox_mode'], value: 'read-only' },
      ];
    },
    remains: 'the apply_patch that some models get (its read-only sandbox asks you first)',
  },
  gemini: {
    // An allow-list, which covers the tools of servers too.
    switches: () => [{ file: clients.gemini.userFile(), keys: ['tools', 'core'], value: ['mcp_*'] }],
  },
};

export function ownToolSwitches(id: ClientId): Setting[] {
  return ownTools[id].switches?.() ?? [];
}

/** Which of its own tools the client has now, if any. */
export function ownToolsLeft(id: ClientId, configs: ClientConfigs): { what?: string; canTurnOff: boolean } {
  const isSet = ({ file, keys, value, adds }: Setting): boolean => {
    const current = configs.at(file).get(keys);
    if (!adds) return JSON.stringify(current) === JSON.stringify(value);
    return Array.isArray(current) && [value].flat().every((item) => current.includes(item));
  };
  const canTurnOff = !ownToolSwitches(id).every(isSet);
  return { what: canTurnOff ? 'its own file, shell and web tools' : ownTools[id].remains, canTurnOff };
}
