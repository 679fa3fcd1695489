import type { Environment } from '../../../sdk/exec.js';
import { ClientConfig } from '../../cli/clients/client-config.js';
import { type ClientId, clients } from '../../cli/clients/known-clients.js';

/** Stands in a harness's arguments for the address of its tools, which differs from run to run. */
export const urlPlaceholder = '$GEZEL_AGENT_URL';
/** The token goes in the environment, since other users can read a process's arguments. */
export const tokenVariable = 'GEZEL_AGENT_TOKEN';
/** A call may wait for the user's approval, or for other agents. The agent's own deadline comes first. */
export const longestCallMs = 24 * 60 * 60_000;

/** The entry for a harness that reads `mcpServers` and fills in `${NAME}`. */
export const serverEntry = {
  type: 'http',
  url: urlPlaceholder,
  headers: { Authorization: `Bearer \${${tokenVariable}}` },
};

/** What a line of a harness's output tells. Calls to Gezel are left out, since the pipeline records those. */
export type Sighting =
  | { readonly type: 'said'; readonly text: string }
  | { readonly type: 'began'; readonly id: string; readonly tool: string; readonly arguments: unknown }
  | { readonly type: 'ended'; readonly id: string; readonly isError: boolean }
  | { readonly type: 'failed'; readonly message: string };

export interface LaunchOptions {
  /** Without one, the harness picks its own. */
  readonly model?: string;
  readonly keepsOwnTools: boolean;
}

/** Another program's agent loop. It takes its prompt on stdin, and prints an event on each line. */
export interface Harness {
  readonly title: string;
  readonly program: string;
  readonly npmPackage: string;
  /** Its own credentials, which it gets even where Gezel's settings use the same variable. */
  readonly ownVariables: RegExp;
  readonly env?: Environment;
  /** The same for every run, so that the user can grant the command. */
  args(options: LaunchOptions): string[];
  read(event: unknown): Sighting[];
}

/** For a harness that can turn off the user's servers only one by one. */
export function usersServersIn(id: ClientId): string[] {
  const { userFile, section } = clients[id];
  return Object.keys(new ClientConfig(userFile()).table([section]));
}
