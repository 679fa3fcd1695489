import { extname } from 'node:path';

/** Those that a browser is strict about, or would download. It recognises fonts and media by their content. */
const extensionsByType: Readonly<Record<string, string>> = {
  'text/html': '.html .htm',
  'application/xhtml+xml': '.xhtml',
  'text/css': '.css',
  'text/javascript': '.js .mjs .cjs',
  'text/plain': '.txt .md .csv .log',
  'text/xml': '.xml',
  'text/vtt': '.vtt',
  'application/json': '.json .map .webmanifest',
  'application/wasm': '.wasm',
  'image/svg+xml': '.svg',
  'image/png': '.png',
  'image/jpeg': '.jpg .jpeg',
  'image/gif': '.gif',
  'image/webp': '.webp',
  'image/avif': '.avif',
};

export function mediaTypeOf(path: string): string {
  const extension = extname(path).toLowerCase();
  const known = Object.entries(extensionsByType).find(([, extensions]) => extensions.split(' ').includes(extension));
  return known?.[0] ?? 'application/octet-stream';
}
