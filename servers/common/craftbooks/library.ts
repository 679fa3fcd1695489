import { type Context, type Files, readState, state, ToolError } from '../../../sdk/authoring.js';
import { type Form, formatCraftbook, requireBookSize } from './forms.js';
import type { Craftbook } from './schema.js';
import { type Found, type Shelf, Shelves, type Source } from './shelves.js';

export const readsCraftbooks = readState('craftbooks');
export const changesCraftbooks = state('craftbooks');

/** A call's craftbooks. Looking needs `readsCraftbooks`, and `save` and `edit` also `changesCraftbooks`. */
export class CraftbookLibrary extends Shelves<Files> {
  constructor({ folders, gilde }: Pick<Context, 'folders' | 'gilde'>) {
    super(gilde, (shelf) => (shelf === 'local' ? folders.ofHome('craftbooks') : folders.ofProject('craftbooks')));
  }

  /**
   * Returns the file's absolute path. Without `replace`, a different book of that id on that shelf is an error.
   * `form` is for a new file: one that exists keeps its own.
   */
  async save(book: Craftbook, shelf: Shelf, options: { replace?: boolean; form?: Form } = {}): Promise<string> {
    const isMarkdown = options.form === 'markdown' && !/^readme$/i.test(book.id);
    const path = (await this.fileOn(shelf, book.id)) ?? `${book.id}.${isMarkdown ? 'md' : 'json'}`;
    const folder = this.folderOf(shelf);
    const content = await contentOf(book, path);
    await folder.edit([path], async (draft) => {
      if (draft.exists(path) && !options.replace && !content.equals(await draft.read(path))) {
        const fix = `Choose another id, or replace it: craftbook_write with craftbook: "${book.id}" and without create.`;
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
    const path = entry.file ?? `${entry.id}.json`;
    const book = await this.folderOf(source).edit([path], async (draft) => {
      // Another process has made the local copy since the look-up.
      if (draft.exists(path) && !entry.file) return undefined;
      const changed = change(await entry.load(entry.file ? await draft.read(path) : undefined));
      draft.write(path, await contentOf(changed, path));
      return changed;
    });
    return book ? { book, source, was: entry.source } : this.edit(id, change);
  }
}

async function contentOf(book: Craftbook, file: string): Promise<Buffer> {
  const content = Buffer.from(await formatCraftbook(book, /\.md$/i.test(file) ? 'markdown' : 'json'));
  requireBookSize(content.length);
  return content;
}
