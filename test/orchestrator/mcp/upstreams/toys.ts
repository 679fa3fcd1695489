import { existsSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { connect } from '../../../support/gateway.js';
import { Scratch, writeWithFolders } from '../../../support/scratch.js';

const script = fileURLToPath(new URL('toy-server.mjs', import.meta.url));

/** One `toy-server.mjs`: its entry for an `mcp.json`, and what it has noted. */
export class Toy {
  constructor(scratch, name, { entry, ...options }) {
    this.file = join(scratch.root, 'toys', `${encodeURIComponent(name)}.json`);
    this.entry = { command: process.execPath, args: [script, this.file], ...entry };
    this.set(options);
  }

  set(options) {
    writeWithFolders(this.file, JSON.stringify(options));
  }

  notes() {
    return existsSync(`${this.file}.log`) ? readFileSync(`${this.file}.log`, 'utf8').trim().split('\n') : [];
  }

  pids = () => this.notes().flatMap((line) => line.match(/^start (\d+)/)?.[1] ?? []);
  calls = () => this.notes().flatMap((line) => line.match(/^call (.+)/)?.[1] ?? []);
}

/** A home that declares a toy for each key. Its `entry` goes into `mcp.json`; the rest are the toy's options. */
export function homeWithToys(servers, { settings, policy } = {}) {
  const scratch = new Scratch();
  const toys = Object.fromEntries(Object.entries(servers).map(([name, one]) => [name, new Toy(scratch, name, one)]));
  const mcpServers = Object.fromEntries(Object.entries(toys).map(([name, { entry }]) => [name, entry]));
  scratch.configure('mcp.json', { mcpServers });
  scratch.configure('settings.json', { thirdParty: true, ...settings });
  if (policy) scratch.configure('policy.json', policy);
  return { scratch, toys };
}

export async function gatewayWithToys(servers, { args = ['--allow', 'third-party'], ...options } = {}) {
  const home = homeWithToys(servers, options);
  return Object.assign(await connect(home.scratch, args, options), home);
}

export async function listedTools({ client }) {
  return Object.fromEntries((await client.listTools()).tools.map((tool) => [tool.name, tool]));
}
