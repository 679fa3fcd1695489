import { createHash } from 'node:crypto';

/** With a client's own prefix, this stays within the 60 to 64 characters that clients and models allow. */
export const maxNameChars = 40;
const hashChars = 6;

/** What a server's exposed names start with. `prefix` is the entry's own, and may be empty. */
export function namePrefix(server: string, prefix = server): string {
  const clean = portable(prefix);
  return clean === '' || /[_-]$/.test(clean) ? clean : `${clean}_`;
}

/**
 * The name under which a server's tool or prompt is offered. It depends on nothing but its arguments, so it is the
 * same after each restart. A name that `isTaken` falls back to the server's name as its prefix, then to a hash.
 */
export function exposedName(server: string, prefix: string, name: string, isTaken: (name: string) => boolean): string {
  const hashed = (full: string): string => {
    const hash = createHash('sha256').update(`${server}\0${name}`).digest('hex').slice(0, hashChars);
    return `${full.slice(0, maxNameChars - hashChars - 1)}_${hash}`;
  };
  const candidates = [prefix, prefix || namePrefix(server)].map((start) => start + portable(name));
  const free = candidates
    .map((full) => (full.length > maxNameChars ? hashed(full) : full))
    .find((one) => !isTaken(one));
  return free ?? hashed(candidates[1] ?? name);
}

/** Whether `name` could be one of the names with this prefix, even a shortened one. */
export function mayHavePrefix(name: string, prefix: string): boolean {
  return name.startsWith(prefix.slice(0, maxNameChars - hashChars - 1));
}

export function isPortable(name: string): boolean {
  return portable(name) === name;
}

function portable(name: string): string {
  return name.replace(/[^\w-]/g, '_');
}
