import type { Manifest, ToolEntry, ToolsetEntry } from '../../registry/manifest.js';
import { roleHoldsServer, serverToolsetId, toolsetsOfRole, withheldFromRole } from '../../registry/roles.js';
import { ToolError } from '../../sdk/errors.js';
import type { Forwarder, Tool, Toolset } from '../../sdk/tool.js';
import { didYouMean } from '../../sdk/wording.js';
import type { Settings } from '../config/settings.js';
import type { Caller } from './caller.js';
import { describeLack, type Probes } from './needs.js';

/** Callable even where one toolset is served alone, or an approved or long call could not be followed there. */
const jobsToolset = 'jobs';

/** Which tools exist, who may see them, and their code. */
export class Catalog {
  private readonly byName = new Map<string, ToolEntry>();
  private readonly loaded = new Map<string, Tool | Forwarder>();
  private readonly scopes = new WeakMap<Caller, { settings: Settings; tools: ReadonlySet<string> }>();

  constructor(
    public manifest: Manifest,
    private readonly loadToolset: (source: string) => Promise<Toolset>,
    private readonly probes: Probes,
    private readonly thirdPartyTools: (caller: Caller, settings: Settings) => ToolEntry[] = () => [],
  ) {
    for (const tool of manifest.tools) for (const name of [tool.name, ...tool.aliases]) this.byName.set(name, tool);
  }

  /** A toolset from outside the package, with its part of the manifest. It cannot take a name that is in use. */
  add({ id, tools }: Toolset, described: Pick<Manifest, 'toolsets' | 'tools'>): void {
    const { manifest } = this;
    if (manifest.toolsets.some((other) => other.id === id)) throw new Error(`there is already a toolset ${id}.`);
    const taken = described.tools
      .flatMap(({ name, aliases }) => [name, ...aliases])
      .find((name) => this.byName.has(name));
    if (taken) throw new Error(`there is already a tool named ${taken}.`);
    for (const tool of described.tools) for (const name of [tool.name, ...tool.aliases]) this.byName.set(name, tool);
    for (const tool of tools) this.loaded.set(tool.name, tool);
    this.manifest = {
      ...manifest,
      toolsets: [...manifest.toolsets, ...described.toolsets],
      tools: [...manifest.tools, ...described.tools],
    };
  }

  requireToolset(id: string): ToolsetEntry {
    const ids = this.manifest.toolsets.map((toolset) => toolset.id);
    const toolset = this.manifest.toolsets[ids.indexOf(id)];
    if (!toolset)
      throw new ToolError(`No toolset ${id}.${didYouMean(id, ids)} There are: ${ids.join(', ')}.`, 'not-found');
    return toolset;
  }

  toolsetsOf(caller: Caller, settings: Settings): ToolsetEntry[] {
    const all = this.manifest.toolsets.map(({ id }) => id);
    const { role, ceilingRole, holds = toolsetsOfRole(role, all, settings.roles), alsoHolds = [] } = caller;
    const ceiling = ceilingRole ? toolsetsOfRole(ceilingRole, all, settings.roles) : all;
    const withheld = withheldFrom(caller, settings);
    return this.manifest.toolsets.filter(
      ({ id }) => (holds.includes(id) || alsoHolds.includes(id)) && ceiling.includes(id) && !withheld.includes(id),
    );
  }

  /** The tools that a caller is offered, whether or not they are available. */
  toolsOf(caller: Caller, settings: Settings): ToolEntry[] {
    return [...this.builtInsOf(caller, settings), ...this.thirdPartyTools(caller, settings)];
  }

  builtInsOf(caller: Caller, settings: Settings): ToolEntry[] {
    const scope = this.scopeOf(caller, settings);
    return this.manifest.tools.filter(({ name }) => scope.has(name));
  }

  /** A third-party server is a toolset under its own name, unless a built-in one has that. */
  toolsetIdFor(server: string): string {
    return this.manifest.toolsets.some(({ id }) => id === server) ? serverToolsetId(server) : server;
  }

  holdsServer({ role, ceilingRole, toolsets, holds }: Caller, server: string, { roles }: Settings): boolean {
    const ids = [this.toolsetIdFor(server), serverToolsetId(server), serverToolsetId('*')];
    const isHeld = holds ? holds.some((id) => ids.includes(id)) : roleHoldsServer(role, ids, roles);
    return !toolsets && isHeld && (!ceilingRole || roleHoldsServer(ceilingRole, ids, roles));
  }

  isMounted({ toolset }: ToolEntry, { mounts }: Settings): boolean {
    return mounts !== undefined && toolset !== jobsToolset && Object.hasOwn(Object(mounts), toolset);
  }

  /** Among the built-in tools. */
  find(name: string): ToolEntry | undefined {
    return this.byName.get(name);
  }

  resolve(name: string, caller: Caller, settings: Settings): ToolEntry {
    const scope = this.scopeOf(caller, settings);
    const entry = this.byName.get(name);
    if (!entry) {
      const search = scope.has('search_tools') ? ' search_tools finds tools by what they do.' : '';
      const names = this.toolsOf(caller, settings).map((tool) => tool.name);
      throw new ToolError(`No tool named ${name}.${didYouMean(name, names)}${search}`, 'not-found');
    }
    if (!scope.has(entry.name) && entry.toolset !== jobsToolset) throw outOfScope(entry, caller, settings);
    const lack = this.lackOf(entry, settings, caller);
    if (lack) throw new ToolError(`${entry.name} is not available: ${lack}`);
    return entry;
  }

  /** What has to be set up before a tool works, if anything. */
  lackOf(entry: ToolEntry, settings: Settings, caller?: Pick<Caller, 'agent'>): string | undefined {
    if (entry.needs.length === 0 || this.isMounted(entry, settings)) return undefined;
    const needs = entry.needs.filter(({ unlessAgent }) => !(unlessAgent && caller?.agent));
    return describeLack(needs, settings, this.probes);
  }

  async load(entry: ToolEntry): Promise<Tool | Forwarder> {
    if (!this.loaded.has(entry.name)) {
      const { tools } = await this.loadToolset(this.requireToolset(entry.toolset).source);
      for (const tool of tools) this.loaded.set(tool.name, tool);
    }
    const tool = this.loaded.get(entry.name);
    if (!tool) throw new Error(`The manifest lists ${entry.name}, but its toolset lacks it. Build again.`);
    return tool;
  }

  async loadChore(name: string): Promise<Tool | undefined> {
    const home = this.manifest.toolsets.find(({ chores }) => chores?.includes(name));
    return home && (await this.loadToolset(home.source)).chores?.find((chore) => chore.name === name);
  }

  private scopeOf(caller: Caller, settings: Settings): ReadonlySet<string> {
    const known = this.scopes.get(caller);
    if (known?.settings === settings) return known.tools;
    const withheld = withheldFrom(caller, settings);
    const held = this.toolsetsOf(caller, settings).flatMap(({ tools }) =>
      tools.filter((name) => !withheld.includes(name)),
    );
    const served = caller.toolsets?.flatMap((id) => this.requireToolset(id).tools);
    const tools = new Set(served ? held.filter((name) => served.includes(name)) : held);
    this.scopes.set(caller, { settings, tools });
    return tools;
  }
}

function withheldFrom({ role, ceilingRole = role, lacks = [] }: Caller, { tools }: Settings): string[] {
  return [...lacks, ...[role, ceilingRole].flatMap((each) => withheldFromRole(each, tools['gezels-as-roles']))];
}

function outOfScope({ name, toolset }: ToolEntry, caller: Caller, settings: Settings): ToolError {
  const withheld = withheldFrom(caller, settings);
  if (withheld.includes(name) || withheld.includes(toolset)) {
    const cause =
      /^(role-delegation|interaction)/.test(toolset) && !caller.lacks ? ', with tools.gezels-as-roles as it is' : '';
    return new ToolError(`${name} is out of scope for this ${caller.role}${cause}.`, 'denied');
  }
  const cause =
    caller.toolsets && !caller.toolsets.includes(toolset)
      ? `this server offers only ${caller.toolsets.join(', ')}`
      : `the role ${caller.role} does not hold it. The user can add it under "roles" in settings.json`;
  return new ToolError(`${name} is out of scope: it is in the toolset ${toolset}, and ${cause}.`, 'denied');
}
