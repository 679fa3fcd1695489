const maxBytes = 16 * 1024 * 1024;

/** UTF-8, or UTF-16 as Windows tools save it. A config starts with ASCII, so a zero byte there gives the order. */
export async function decodeBrowserFile(file: File): Promise<string> {
  if (file.size > maxBytes) throw new Error(`${file.name} is larger than 16 MiB. Choose a client's config file.`);
  const bytes = new Uint8Array(await file.arrayBuffer());
  const [first, second] = bytes;
  if (first === 0xfe || first === 0) return new TextDecoder('utf-16be').decode(bytes);
  return new TextDecoder(first === 0xff || second === 0 ? 'utf-16le' : 'utf-8').decode(bytes);
}
