import * as z from 'zod';
import { type Context, describeEffect, type Effect, type Plan, shorten, ToolError } from '../../sdk/authoring.js';
import type { OwnSite } from '../../sdk/page-proxy.js';
import { effectsOfOpening, readsLocalPages, urlToOpen } from '../common/browser/addresses.js';
import { inlinePageUrl, isLocalUrl, localSite } from '../common/browser/local-site.js';
import { startsBrowser } from '../common/browser/program.js';
import { effectsOfHosts, hostsArgument } from './reach.js';

/** The arguments of a tool that loads one page. */
export const sourceArguments = {
  path: z.string().min(1).max(4096).optional().describe('An HTML file in the workspace, or under artifacts/.'),
  url: z.string().min(1).max(8192).optional().describe('A web address, in place of path.'),
  html: z.string().min(1).max(10_000_000).optional().describe('The page itself, in place of path.'),
  hosts: hostsArgument,
};

export type Source = z.output<z.ZodObject<typeof sourceArguments>>;

export function effectsOfSource({ path, url, hosts }: Source): Effect[] {
  const address = path ?? url;
  return [startsBrowser, ...(address ? effectsOfOpening(address) : readsLocalPages), ...effectsOfHosts(hosts)];
}

export async function resolveSource(
  { path, url, html }: Source,
  context: Context,
): Promise<{ url: string; site: OwnSite }> {
  if ([path, url, html].filter(Boolean).length !== 1) throw new ToolError('Give one of path, url and html.', 'invalid');
  const address = path ?? url;
  const opened = address ? await urlToOpen(context, address) : inlinePageUrl;
  return { url: opened, site: localSite({ folders: isLocalUrl(opened) ? context : undefined, html }, opened) };
}

/** So that nobody is asked about a file that is not there. */
export async function planSource(source: Source, effects: readonly Effect[], context: Context): Promise<Plan> {
  await resolveSource(source, context);
  const asked = effects.filter(({ kind }) => kind === 'network' || kind === 'write').map(describeEffect);
  const page = source.path ?? source.url ?? shorten(source.html ?? '', 2000);
  return { preview: [`Open in a headless browser: ${page}`, ...asked].join('\n') };
}

/** Where the page was not the one that was asked for, but the site's word that it has none. */
export function requireFound(url: string, status: number): void {
  if (status >= 400) throw new ToolError(`${url} answered with status ${status}. Check the address.`);
}
