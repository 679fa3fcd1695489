import { StateFile } from '../../store/state-file.js';
import type { Store } from '../../store/store.js';
import type { Home } from '../home.js';

/** Enough that switching between branches does not ask again. */
const hashesPerWorkspace = 200;

interface TrustRecords {
  readonly workspaces: Readonly<Record<string, readonly string[]>>;
}

const none: readonly string[] = [];

/** The hashes of the entries that the user has trusted. It goes by folder, since `node server.js` means another program in each. */
export class Trust {
  private readonly file: StateFile<TrustRecords>;

  constructor(home: Home, store: () => Store) {
    this.file = new StateFile(home.file('state', 'trust.json'), { workspaces: {} }, store);
  }

  /** The same array for as long as nothing changes. */
  hashesOf(workspaceRoot: string): readonly string[] {
    return this.file.current().workspaces[workspaceRoot] ?? none;
  }

  add(workspaceRoot: string, hashes: readonly string[]): void {
    this.file.update(({ workspaces }) => {
      const all = new Set([...hashes, ...(workspaces[workspaceRoot] ?? [])]);
      return { workspaces: { ...workspaces, [workspaceRoot]: [...all].slice(0, hashesPerWorkspace) } };
    });
  }

  revoke(workspaceRoot: string): void {
    this.file.update(({ workspaces: { [workspaceRoot]: _revoked, ...others } }) => ({ workspaces: others }));
  }
}
