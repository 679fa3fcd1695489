import { acceptServers } from '../../mcp/upstreams/accept.js';
import { showControlCharacters } from '../../pipeline/approval-text.js';
import type { Report } from '../command.js';
import type { Invocation } from '../invocation.js';
import { Terminal } from '../terminal.js';

/** `gezel mcp accept [NAME]`. */
export async function accept({ services, caller, positionals: [, name] }: Invocation): Promise<Report> {
  const reviews = await Terminal.use('gezel mcp accept', (terminal) =>
    acceptServers({ services, caller }, name, terminal),
  );
  const lines = reviews.map(({ text }) => showControlCharacters(text));
  return {
    json: reviews,
    text: lines.join('\n') || 'No third-party server may run here. gezel mcp list says why.',
    failed: reviews.some(({ outcome }) => outcome === 'failed' || outcome === 'declined'),
  };
}
