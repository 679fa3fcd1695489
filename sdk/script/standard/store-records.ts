import { nullIfMissing } from '../checks/workspace.js';
import { gezel } from '../gezel.js';
import { jsonFile } from '../stores/json-file.js';
import { defineAction } from './define.js';
import { choice, json, required, text } from './inputs.js';

type StoredRecord = Record<string, unknown> & { id: string };

interface Layout {
  load(): Promise<StoredRecord[]>;
  /** `records` is all of them, after the one with this id was added, changed or removed. */
  save(records: StoredRecord[], id: string): Promise<void>;
}

export const storeRecords = defineAction(
  {
    description: 'Create, update, delete, get or list JSON records in the workspace.',
    inputs: {
      action: choice('What to do.', ['create', 'update', 'delete', 'get', 'list'], required),
      root: text('The folder of the records, or their file without .json.', required),
      mode: choice('How they are kept.', ['folder-per-record', 'single-file'], required),
      id: text('The record. A new one gets an id if this is left out.', { pattern: String.raw`^\w[\w.-]*$` }),
      fields: json('An object, which an update merges into the record.'),
    },
    requires: ['workspace.read', 'workspace.write'],
  },
  async ({ action, root, mode, id: given, fields = {} }) => {
    if (typeof fields !== 'object' || Array.isArray(fields)) throw new Error('The input fields has to be an object.');
    const layout = (mode === 'single-file' ? singleFile : folderPerRecord)(root.replace(/\/+$/, ''));
    const records = await layout.load();
    if (action === 'list') return { ok: true, action, id: null, record: null, records, total: records.length };

    const id = given ?? (action === 'create' ? freeId(records) : undefined);
    if (id === undefined) throw new Error(`To ${action} a record, give its id.`);
    const old = records.find((record) => record.id === id);
    if (action === 'create' && old) throw new Error(`${root} already has a record ${id}. Update it instead.`);
    if (action !== 'create' && !old) throw new Error(`${root} has no record ${id}.`);
    if (action === 'get') return { ok: true, action, id, record: old, records: [], total: records.length };

    const now = new Date().toISOString();
    const record = action === 'delete' ? null : { createdAt: now, ...old, ...fields, id, updatedAt: now };
    const kept = old
      ? records.flatMap((other) => (other === old ? (record ?? []) : other))
      : records.concat(record ?? []);
    await layout.save(kept, id);
    return { ok: true, action, id, record, records: [], total: kept.length };
  },
);

function singleFile(root: string): Layout {
  const file = jsonFile<{ records: StoredRecord[] }>(gezel.fs, `${root}.json`, () => ({ records: [] }));
  return {
    load: async () => (await file.read()).records,
    save: (records) =>
      file.change((content) => {
        content.records = records;
      }),
  };
}

/** The folders are the truth. The index is written for whoever reads the records from outside. */
function folderPerRecord(root: string): Layout {
  const write = (path: string, value: unknown): Promise<void> =>
    gezel.fs.write(`${root}/${path}`, `${JSON.stringify(value, null, 2)}\n`);
  return {
    async load() {
      const records: StoredRecord[] = [];
      for (const { name, isDirectory } of (await gezel.fs.list(root).catch(nullIfMissing)) ?? []) {
        const content = isDirectory ? await gezel.fs.read(`${root}/${name}/record.json`).catch(nullIfMissing) : null;
        if (content !== null) records.push({ ...JSON.parse(content), id: name });
      }
      return records;
    },
    async save(records, id) {
      const record = records.find((other) => other.id === id);
      await (record ? write(`${id}/record.json`, record) : gezel.fs.rm(`${root}/${id}`));
      await write('index.json', { version: 1, records });
    },
  };
}

function freeId(records: readonly StoredRecord[]): string {
  const highest = records.reduce((most, { id }) => Math.max(most, Number(id.match(/^rec-(\d+)$/)?.[1] ?? 0)), 0);
  return `rec-${highest + 1}`;
}
