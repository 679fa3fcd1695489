import type { WorkerJob } from '../../../sdk/authoring.js';
import { markdownOf } from '../../common/convert/html.js';
import { oneLine } from '../../common/convert/markdown.js';
import { type Element, parseMarkup } from '../../common/convert/markup-tree.js';
import { convertBytes } from '../../common/convert/worker/convert-bytes.js';
import { mainContent } from './main-content.js';
import type { Readable } from './readable.js';

export function readHtml({ html, url, wholePage }: { html: string; url: string; wholePage?: boolean }): Readable {
  const page = parseMarkup(html, 'html');
  const baseUrl = resolve(page.find('base')[0]?.attributes.href, url) ?? url;
  const main = wholePage ? undefined : mainContent(page);
  const markdown = markdownOf(main ?? page, { baseUrl });
  const forwardsTo = resolve(refreshTarget(page), baseUrl);
  return {
    title: oneLine(page.find('title')[0]?.text ?? '') || undefined,
    markdown: forwardsTo ? `${markdown}\n\nThis page forwards to ${forwardsTo}`.trimStart() : markdown,
    note: main && 'Navigation was left out; wholePage: true keeps it.',
  };
}

export async function readDocument(
  { bytes, name }: { bytes: Buffer; name: string },
  job: WorkerJob,
): Promise<Readable> {
  const { title, markdown } = await convertBytes(bytes, name, { job });
  return { title, markdown };
}

function refreshTarget(page: Element): string | undefined {
  const refresh = page.find('meta').find(({ attributes }) => attributes['http-equiv']?.toLowerCase() === 'refresh');
  return refresh?.attributes.content?.match(/\burl\s*=\s*['"]?([^'"]+)/i)?.[1];
}

function resolve(address: string | undefined, base: string): string | undefined {
  return address && URL.canParse(address, base) ? new URL(address, base).href : undefined;
}
