import type { Draft } from '../../../sdk/files.js';
import type { Area } from './area.js';
import type { ChangeList } from './changes.js';
import { readWhole } from './reading.js';
import { notFound } from './suggestions.js';
import { lstatIfPresent } from './system-errors.js';
import type { Place } from './wall.js';

/** The files of one edit, in memory until the edit is complete. */
export class LockedDraft implements Draft {
  private readonly originals = new Map<string, Buffer | undefined>();
  /** By absolute path. No content means that the file goes. */
  private readonly pending = new Map<string, { place: Place; content?: Buffer; mode?: number }>();

  constructor(
    private readonly area: Area,
    private readonly places: ReadonlyMap<string, Place>,
    private readonly call: { readonly signal: AbortSignal },
  ) {}

  exists(path: string): boolean {
    return this.contentOf(this.placeOf(path)) !== undefined;
  }

  async read(path: string): Promise<Buffer> {
    const content = this.contentOf(this.placeOf(path));
    if (!content) throw await notFound(this.area, this.placeOf(path), this.call.signal);
    return content;
  }

  write(path: string, content: Buffer, options: { mode?: number } = {}): void {
    const place = this.placeOf(path);
    this.pending.set(place.absolute, { place, content, mode: options.mode ?? this.pending.get(place.absolute)?.mode });
  }

  remove(path: string): void {
    const place = this.area.wall.locate(this.placeOf(path).path, { noFollow: true });
    this.pending.set(place.absolute, { place });
  }

  async move(from: string, to: string): Promise<void> {
    const source = this.placeOf(from);
    this.area.requireMove(source, this.placeOf(to));
    const content = await this.read(from);
    this.write(to, content, { mode: (lstatIfPresent(source.absolute)?.mode ?? 0o666) & 0o777 });
    this.remove(from);
  }

  addTo(changes: ChangeList): void {
    for (const { place, content, mode } of this.pending.values()) {
      if (content) changes.write(place, content, this.originalOf(place), mode);
      else if (lstatIfPresent(place.absolute)) changes.remove(place, false);
    }
  }

  private placeOf(path: string): Place {
    const place = this.places.get(path);
    if (!place) throw new Error(`${path} is not among the paths that this edit locked.`);
    return place;
  }

  private contentOf(place: Place): Buffer | undefined {
    const pending = this.pending.get(place.absolute);
    return pending ? pending.content : this.originalOf(place);
  }

  /** An edit shows old text in its diff and its errors, so it counts as a read too. */
  private originalOf(place: Place): Buffer | undefined {
    if (!this.originals.has(place.absolute)) {
      const stats = lstatIfPresent(place.absolute);
      if (stats) this.area.require('read', place);
      this.originals.set(place.absolute, stats && readWhole(place, stats));
    }
    return this.originals.get(place.absolute);
  }
}
