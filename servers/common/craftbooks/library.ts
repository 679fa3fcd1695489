import {
  type Context,
  didYouMean,
  type Files,
  messageOf,
  readState,
  state,
  ToolError,
} from '../../../sdk/authoring.js';
import { decodeText } from '../text/charset.js';
import { type Form, formatCraftbook, parseCraftbook, requireBookSize } from './forms.js';
import { bookIdPattern, type Craftbook } from './schema.js';
import { slugOf } from './steps.js';
import { toCraftbook } from './validate.js';

export const readsCraftbooks = readState('craftbooks');
export const changesCraftbooks = state('craftbooks');

/** The sources that are folders. An earlier one shadows a later one, and both shadow the bundled books. */
const shelves = ['project', 'local'] as const;

export type Shelf = (typeof shelves)[number];
export type Source = Shelf | 'bundled';

export interface Found {
  readonly book: Craftbook;
  readonly source: Source;
}

export interface Listed {
  readonly id: string;
  readonly source: Source;
  /** The source of a book of the same id that this one hides. */
  readonly shadows?: Source;
  readonly book?: Craftbook;
  /** Why there is no `book`. */
  readonly problem?: string;
}

interface Entry {
  readonly id: string;
  readonly source: Source;
  readonly file?: string;
  load(): Promise<Craftbook>;
}

/** The bundled books, the user's and the project's. A file's name is its book's id. Needs `readsCraftbooks`. */
export class CraftbookLibrary {
  constructor(private readonly context: Pick<Context, 'folders' | 'gilde'>) {}

  /** By id, without shadowed books. */
  async list(): Promise<Listed[]> {
    const entries = await this.entries();
    const listed: Listed[] = [];
    for (const entry of entries) {
      const { id, source, load } = entry;
      const [first, hidden] = entries.filter((other) => isSameId(other.id, id));
      if (first !== entry) continue;
      const content = await load().then(
        (book) => ({ book }),
        (error) => ({ problem: messageOf(error) }),
      );
      listed.push({ id, source, shadows: hidden?.source, ...content });
    }
    return listed.sort((left, right) => left.id.localeCompare(right.id, 'en'));
  }

  /** By id, or else by command or name. With a version, a shadowed book that has it will do. */
  async require(id: string, version = 'latest'): Promise<Found> {
    const matches = await this.entriesCalled(id);
    const versions: string[] = [];
    for (const { source, load } of matches) {
      const book = await load();
      if (version === 'latest' || version === book.version) return { book, source };
      versions.push(book.version ?? 'latest');
    }
    throw new ToolError(`${id} has no version ${version}. Use ${versions.join(' or ')}.`, 'not-found');
  }

  /** Where the book of that id is kept, even if its file is broken. */
  async sourceOf(id: string): Promise<Source | undefined> {
    return (await this.entries()).find((entry) => isSameId(entry.id, id))?.source;
  }

  /**
   * Needs `changesCraftbooks`, and returns the file's absolute path. Without `replace`, a different book of that id
   * on that shelf is an error. A file keeps its form.
   */
  async save(book: Craftbook, shelf: Shelf, options: { replace?: boolean; form?: Form } = {}): Promise<string> {
    const path = await this.fileFor(book.id, shelf, options.form);
    const folder = this.folderOf(shelf);
    const content = await contentOf(book, path);
    await folder.edit([path], async (draft) => {
      if (draft.exists(path) && !options.replace && !content.equals(await draft.read(path))) {
        const fix = `Choose another id, or replace it with craftbook_write and craftbook: "${book.id}".`;
        throw new ToolError(`There is a ${shelf} craftbook ${book.id} already. ${fix}`, 'invalid');
      }
      draft.write(path, content);
    });
    return folder.locate(path).absolute;
  }

  /** Changes a book under its file's lock. A bundled book stays as it is, and a local copy gets the change. */
  async edit(id: string, change: (book: Craftbook) => Craftbook): Promise<Found & { readonly was: Source }> {
    const [entry] = await this.entriesCalled(id);
    const source = entry.source === 'bundled' ? 'local' : entry.source;
    const path = await this.fileFor(entry.id, source);
    const folder = this.folderOf(source);
    return folder.edit([path], async (draft) => {
      const before = draft.exists(path) ? await readBook(folder, path, () => draft.read(path)) : await entry.load();
      const book = change(before);
      draft.write(path, await contentOf(book, path));
      return { book, source, was: entry.source };
    });
  }

  private async entriesCalled(name: string): Promise<[Entry, ...Entry[]]> {
    const entries = await this.entries();
    const withId = (id = name): Entry[] => entries.filter((entry) => isSameId(entry.id, id));
    const isCalled = ({ book }: Listed): boolean =>
      [book?.command, book?.name].some((own) => own && isSameId(own, name));
    const [first, ...others] = withId().length > 0 ? withId() : withId((await this.list()).find(isCalled)?.id);
    if (first) return [first, ...others];
    const hint = didYouMean(name, new Set(entries.map(({ id }) => id)));
    throw new ToolError(`No craftbook ${name}.${hint} list_craftbooks shows them all.`, 'not-found');
  }

  private async entries(): Promise<Entry[]> {
    const stored = await Promise.all(shelves.map((shelf) => this.entriesOn(shelf)));
    const bundled = (await this.context.gilde.craftbooks()).map(
      (document): Entry => ({ id: document.id, source: 'bundled', load: async () => toCraftbook(document) }),
    );
    return [...stored.flat(), ...bundled];
  }

  private async entriesOn(source: Shelf): Promise<Entry[]> {
    const folder = this.folderOf(source);
    const { entries } = await folder.list('.', { includeIgnored: true });
    return entries.flatMap(({ name: file, kind, size }) => {
      if (kind === 'dir' || !/^[^.~].*\.(json|md)$/i.test(file) || /^readme\.md$/i.test(file)) return [];
      const read = (): Promise<Buffer> => {
        requireBookSize(size);
        return folder.read(file);
      };
      return [{ id: idOf(file), source, file, load: () => readBook(folder, file, read) }];
    });
  }

  private async fileFor(id: string, shelf: Shelf, form: Form = 'json'): Promise<string> {
    const existing = (await this.entriesOn(shelf)).find((entry) => isSameId(entry.id, id));
    return existing?.file ?? `${id}.${form === 'markdown' && !isSameId(id, 'readme') ? 'md' : 'json'}`;
  }

  private folderOf(shelf: Shelf): Files {
    const { folders } = this.context;
    return shelf === 'local' ? folders.ofHome('craftbooks') : folders.ofProject('craftbooks');
  }
}

async function readBook(folder: Files, file: string, read: () => Promise<Buffer>): Promise<Craftbook> {
  try {
    const { text } = await decodeText(await read(), file);
    return { ...(await parseCraftbook(text)), id: idOf(file) };
  } catch (error) {
    throw new ToolError(`${folder.locate(file).absolute}: ${messageOf(error)}`, 'invalid');
  }
}

async function contentOf(book: Craftbook, file: string): Promise<Buffer> {
  const content = Buffer.from(await formatCraftbook(book, /\.md$/i.test(file) ? 'markdown' : 'json'));
  requireBookSize(content.length);
  return content;
}

function idOf(file: string): string {
  const stem = file.slice(0, file.lastIndexOf('.'));
  return bookIdPattern.test(stem) ? stem : slugOf(stem, 'craftbook');
}

/** Ids are file names, and macOS and Windows ignore their letter case. */
function isSameId(left: string, right: string): boolean {
  return left.toLowerCase() === right.toLowerCase();
}
