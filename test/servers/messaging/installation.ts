import * as fs from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { Connection } from '../../support/gateway.js';
import { repository, Scratch, writeWithFolders } from '../../support/scratch.js';

const standIns = {
  baileys: ['baileys.mjs', 'baileys/lib/index.js'],
  '@mtcute/node': ['mtcute.mjs', '@mtcute/node/index.js'],
};

/** A copy of the built package whose opt-in packages are stand-ins, or missing. `world` is what those act on. */
export function installation({ withPackages = true, world = {} } = {}) {
  const scratch = new Scratch();
  const [installed, modules] = [repository, join(scratch.root, 'package')].map((root) => join(root, 'node_modules'));
  const entry = join(modules, '..', 'dist', 'gezel.cjs');
  fs.cpSync(join(repository, 'dist'), join(entry, '..'), { recursive: true });
  fs.mkdirSync(modules);
  for (const name of fs.readdirSync(installed).filter((each) => !/^(\.|baileys$|@mtcute$)/.test(each)))
    fs.symlinkSync(join(installed, name), join(modules, name), 'junction');
  for (const [name, [standIn, real]] of withPackages ? Object.entries(standIns) : []) {
    const source = (file) => fs.readFileSync(new URL(`stand-ins/${file}`, import.meta.url), 'utf8');
    const files = {
      'package.json': JSON.stringify({ name, main: 'index.mjs' }),
      'index.mjs': source(standIn).replaceAll('REAL', pathToFileURL(join(installed, real)).href),
      'world.mjs': source('world.mjs'),
    };
    for (const [file, text] of Object.entries(files)) writeWithFolders(join(modules, name, file), text);
  }

  const setWorld = (next) => fs.writeFileSync(join(scratch.userHome, 'world.json'), JSON.stringify(next));
  setWorld(world);
  return {
    scratch,
    setWorld,
    events: () => fs.readFileSync(join(scratch.userHome, 'events.jsonl'), 'utf8').trim().split('\n').map(JSON.parse),
    pair: (account, typed = '') => scratch.terminal(['pair', account], typed, entry),
    connect(options) {
      const args = [entry, 'serve', 'messaging', '--allow', 'network,send'];
      const parameters = { command: process.execPath, args, cwd: scratch.workspace, env: scratch.env };
      return new Connection(options).open(scratch, new StdioClientTransport(parameters));
    },
  };
}

export const annJid = '31611111111@s.whatsapp.net';

export function whatsappMessage(id, message, key = {}) {
  return {
    key: { id: `M${id}`, remoteJid: annJid, ...key },
    pushName: 'Annie',
    messageTimestamp: 1_700_000_000 + id,
    message,
  };
}

export const history = {
  chats: [{ id: '120363@g.us', name: 'Tea club' }],
  contacts: [{ id: annJid, name: 'Ann' }],
  messages: [whatsappMessage(1, { conversation: 'From before pairing' })],
};
