import type { RecordsSpec } from '../../sdk/authoring.js';

export const messagingRecords: RecordsSpec = {
  name: 'messaging',
  migrations: [
    `CREATE TABLE chats (
       account TEXT NOT NULL, id TEXT NOT NULL, name TEXT, username TEXT COLLATE NOCASE, PRIMARY KEY (account, id));
     CREATE TABLE messages (
       account TEXT NOT NULL, chat TEXT NOT NULL, id TEXT NOT NULL, at TEXT NOT NULL, sender TEXT NOT NULL,
       text TEXT NOT NULL, UNIQUE (account, chat, id));
     CREATE INDEX messages_by_time ON messages (account, at);
     CREATE TABLE whatsapp_keys (
       pairing TEXT NOT NULL, name TEXT NOT NULL, sealed BLOB NOT NULL, PRIMARY KEY (pairing, name));
     CREATE TABLE leases (name TEXT PRIMARY KEY, holder INTEGER NOT NULL, until INTEGER NOT NULL);`,
  ],
};
