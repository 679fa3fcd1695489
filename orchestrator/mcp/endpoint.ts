import { coreTools } from '../../registry/core-list.js';
import type { ToolEntry } from '../../registry/manifest.js';
import { shorten } from '../../sdk/wording.js';
import { settingsOrDefaults } from '../config/settings.js';
import type { Caller } from '../pipeline/caller.js';
import type { Services } from '../pipeline/services.js';
import { quirksOf } from './client-quirks.js';

const maxRememberedCallers = 64;

export type Listing = 'core' | 'all';

/** A caller before its client has said who it is. A token brings its own name. */
export type Access = Omit<Caller, 'name' | 'outputChars'> & { readonly name?: string };

/** What one connection or credential is offered: the gateway, or some toolsets alone. */
export class Endpoint {
  private readonly callers = new Map<string, Caller>();

  constructor(
    readonly services: Services,
    private access: Access,
    private readonly listing: Listing,
    /** The server started in no real workspace, so the client's first root should become it. */
    public wantsRoots = false,
  ) {}

  get name(): string {
    return this.access.toolsets?.length === 1 ? `gezel-${this.access.toolsets[0]}` : 'gezel';
  }

  callerFor(clientName = 'client'): Caller {
    let caller = this.callers.get(clientName);
    if (!caller) {
      const name = this.access.name ?? shorten(clientName.replace(/\p{C}/gu, '').trim() || 'client', 64);
      caller = { ...this.access, name, outputChars: quirksOf(clientName).outputChars };
      if (this.callers.size === maxRememberedCallers) this.callers.clear();
      this.callers.set(clientName, caller);
    }
    return caller;
  }

  adoptFolder(folder: string | undefined): void {
    if (!this.wantsRoots) return;
    this.wantsRoots = false;
    this.access = { ...this.access, folder };
    this.callers.clear();
  }

  listedTools(): ToolEntry[] {
    const { catalog } = this.services;
    const settings = settingsOrDefaults(this.services.settings);
    const offered = catalog.toolsOf(this.callerFor(), settings);
    // Without the bridge, a model could not reach what is left out.
    const listsAll = this.listing === 'all' || this.access.toolsets || !offered.some(({ name }) => name === 'mcp_call');
    const pinned = (settings.tools.pin ?? []).map((name) => catalog.find(name)?.name ?? name);
    const chosen = listsAll
      ? offered
      : [...new Set([...coreTools, ...pinned])].flatMap((name) => offered.find((tool) => tool.name === name) ?? []);
    return chosen.filter((tool) => !catalog.lackOf(tool, settings));
  }

  instructions(): string {
    const { folder, toolsets } = this.access;
    const sentences = [
      `Paths are relative to the workspace${folder ? `, ${folder}` : ''}.`,
      'Every call is checked and recorded. If one needs approval, pass its command to the user; never run it yourself.',
    ];
    if (toolsets || this.listing === 'all') return sentences.join(' ');
    const listed = new Set(this.listedTools().map(({ name }) => name));
    const held = this.services.catalog.toolsetsOf(this.callerFor(), settingsOrDefaults(this.services.settings));
    const others = held.filter(({ tools }) => tools.some((name) => !listed.has(name))).map(({ id }) => id);
    if (others.length > 0)
      sentences.push(`More tools are found with search_tools and called with mcp_call, in: ${others.join(', ')}.`);
    return sentences.join(' ');
  }
}
