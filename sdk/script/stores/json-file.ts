/** `gezel.fs`, `gezel.artifacts`, or anything like them. */
export interface StoreFs {
  read(path: string): Promise<string>;
  write(path: string, content: string): Promise<unknown>;
}

export interface StoreOptions {
  /** Replaces the clock. It returns an ISO time. */
  now?: () => string;
}

export interface JsonFile<Content> {
  read(): Promise<Content>;
  /** Saves what `work` did to the content, unless it throws. */
  change<Result>(work: (content: Content) => Result): Promise<Result>;
}

/** With these the file may well be there, and taking it for empty would overwrite it. */
const refusals = ['CAPABILITY_DENIED', 'UNREADABLE'];

export function clockOf({ now }: StoreOptions): () => string {
  return now ?? (() => new Date().toISOString());
}

/** Uses of one file take turns, so that changes made at once are all kept. */
export function jsonFile<Content extends object>(fs: StoreFs, path: string, empty: () => Content): JsonFile<Content> {
  let last: Promise<unknown> = Promise.resolve();
  function inTurn<Result>(work: () => Promise<Result>): Promise<Result> {
    const result = last.then(work);
    last = result.catch(() => {});
    return result;
  }

  async function load(): Promise<Content> {
    let text = '';
    try {
      text = await fs.read(path);
    } catch (error) {
      if (refusals.includes(Object(error).code)) throw error;
    }
    return { version: 1, ...empty(), ...(text.trim() === '' ? {} : parse(text, path, empty())) };
  }

  return {
    read: () => inTurn(load),
    change: (work) =>
      inTurn(async () => {
        const content = await load();
        const result = work(content);
        await fs.write(path, `${JSON.stringify(content, null, 2)}\n`);
        return result;
      }),
  };
}

export function newest<Item>(items: Item[], limit: number | undefined): Item[] {
  return limit === undefined ? items : items.slice(Math.max(items.length - limit, 0));
}

function parse(text: string, path: string, shape: object): object {
  let stored: Record<string, unknown>;
  try {
    stored = Object(JSON.parse(text.trim()));
  } catch (error) {
    throw new Error(`${path} is not valid JSON (${Object(error).message}). Repair or remove it.`);
  }
  if (stored.version !== 1) throw new Error(`${path} has version ${stored.version}, and this store reads version 1.`);
  for (const [name, value] of Object.entries(shape)) {
    if (Array.isArray(value) && name in stored && !Array.isArray(stored[name]))
      throw new Error(`In ${path}, ${name} has to be a list. Repair or remove the file.`);
  }
  return stored;
}
