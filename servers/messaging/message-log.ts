import { type Database, ToolError } from '../../sdk/authoring.js';
import type { Chat, Message, Reading } from './messenger.js';

const keptMessages = 20_000;

/** One account's messages, for services that hand each over only once. */
export class MessageLog {
  constructor(
    private readonly database: Database,
    private readonly account: string,
  ) {}

  /** A message that is there already takes the new text, since it was edited. */
  add(messages: readonly Message[], chats: readonly Chat[] = []): void {
    const { database, account } = this;
    database.transaction(() => {
      for (const { id, name, username } of chats) {
        database.run(
          `INSERT INTO chats VALUES (?, ?, ?, ?) ON CONFLICT DO UPDATE
           SET name = coalesce(excluded.name, name), username = coalesce(excluded.username, username)`,
          ...[account, id, name || null, username ?? null],
        );
      }
      for (const { chat, id, at, sender, text } of messages) {
        database.run('INSERT OR IGNORE INTO chats (account, id) VALUES (?, ?)', account, chat);
        database.run(
          'INSERT INTO messages VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET text = excluded.text',
          ...[account, chat, id, at, sender, text],
        );
      }
      database.run(
        `DELETE FROM messages WHERE rowid IN
         (SELECT rowid FROM messages WHERE account = ? ORDER BY at DESC LIMIT -1 OFFSET ?)`,
        ...[account, keptMessages],
      );
    });
  }

  /** For two ids that prove to be one chat. */
  merge(from: string, into: string): void {
    const { database, account } = this;
    database.transaction(() => {
      const name = this.find(into)?.name ?? this.find(from)?.name ?? null;
      database.run('UPDATE OR REPLACE messages SET chat = ? WHERE account = ? AND chat = ?', into, account, from);
      database.run(
        'UPDATE OR REPLACE chats SET id = ?, name = ? WHERE account = ? AND id = ?',
        into,
        name,
        account,
        from,
      );
    });
  }

  /** By id, or by `@username`. */
  find(chat: string): Chat | undefined {
    return this.database.get<Chat>(
      'SELECT id, name, username FROM chats WHERE account = ? AND (id = ? OR username = ?)',
      ...[this.account, chat, chat],
    );
  }

  message(id: string): Message | undefined {
    return this.database.get<Message>(
      'SELECT chat, id, at, sender, text FROM messages WHERE account = ? AND id = ?',
      ...[this.account, id],
    );
  }

  read({ chat, limit, before }: Reading): Message[] {
    const id = chat === undefined ? null : (this.find(chat)?.id ?? chat);
    const { at, position } = before === undefined ? { at: null, position: null } : this.placeOf(id, before);
    return this.database.all<Message>(
      `SELECT chat, id, at, sender, text FROM messages
       WHERE account = ? AND (? IS NULL OR chat = ?) AND (? IS NULL OR (at, rowid) < (?, ?))
       ORDER BY at DESC, rowid DESC LIMIT ?`,
      ...[this.account, id, id, at, at, position, limit],
    );
  }

  /** Those with the latest messages first. */
  chats(limit = -1): Chat[] {
    return this.database.all<Chat>(
      `SELECT id, name, username, lastMessageAt FROM chats
       LEFT JOIN (SELECT chat, max(at) AS lastMessageAt FROM messages WHERE account = ? GROUP BY chat) ON chat = id
       WHERE account = ? ORDER BY lastMessageAt DESC, name LIMIT ?`,
      ...[this.account, this.account, limit],
    );
  }

  private placeOf(chat: string | null, id: string): { at: string; position: number } {
    const place = this.database.get<{ at: string; position: number }>(
      'SELECT at, rowid AS position FROM messages WHERE account = ? AND chat = ? AND id = ?',
      ...[this.account, chat, id],
    );
    if (!place) throw new ToolError(`That chat has no message ${id}. Read it without before first.`, 'not-found');
    return place;
  }
}
