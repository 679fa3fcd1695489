import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import type { Context } from '../../../sdk/context.js';
import { ToolError } from '../../../sdk/errors.js';
import type { Files } from '../../../sdk/files.js';
import type { OwnResponse, OwnSite } from '../../../sdk/page-proxy.js';
import { artifactPath } from '../artifact-path.js';
import { mediaTypeOf } from './media-types.js';

/** Browsers treat a name under `.localhost` as secure, so local pages get the same features as on HTTPS. */
const hostname = 'workspace.localhost';
export const localOrigin = `http://${hostname}`;
export const inlinePageUrl = `${localOrigin}/(inline).html`;

const commonHeaders = { 'cache-control': 'no-store', 'referrer-policy': 'same-origin' };

type Folders = Pick<Context, 'fs' | 'artifacts'>;

export interface LocalFile {
  readonly files: Files;
  readonly path: string;
}

export interface LocalPages {
  /** Without them, no file is served. */
  readonly folders?: Folders;
  /** What `inlinePageUrl` shows. */
  readonly html?: string;
}

export function isLocalUrl(url: string): boolean {
  return url.startsWith(`${localOrigin}/`);
}

export function localUrlOf(path: string): string {
  return `${localOrigin}/${path.split('/').map(encodeURIComponent).join('/')}`;
}

/** A workspace file, or else one under `artifacts/`. It may not exist. */
export async function locateFile({ fs, artifacts }: Folders, path: string): Promise<LocalFile> {
  const isArtifact = artifactPath(path) !== path && !(await fs.stat(path));
  return isArtifact ? { files: artifacts, path: artifactPath(path) } : { files: fs, path };
}

/** The workspace as a web site. Each file is read as `read_file` would, so the wall and the path rules hold. */
export function localSite({ folders, html }: LocalPages, pageUrl = inlinePageUrl): OwnSite {
  const pageFolder = isLocalUrl(pageUrl) ? posix.dirname(pathOf(new URL(pageUrl))) : '.';
  return {
    hostname,
    async answer(method, url) {
      if (method !== 'GET' && method !== 'HEAD') return { status: 405, headers: commonHeaders };
      if (html !== undefined && url.href === inlinePageUrl) return found('inline.html', Buffer.from(html));
      if (url.pathname === '/favicon.ico') return { status: 204, headers: commonHeaders };
      if (!folders) throw new ToolError('This call does not read the workspace.');
      // A built site refers to /assets/app.js, and means its own folder by the slash.
      for (const path of new Set([pathOf(url), posix.join(pageFolder, pathOf(url))])) {
        const response = await fileResponse(folders, path, url);
        if (response) return response;
      }
      return {
        status: 404,
        headers: { ...commonHeaders, 'content-type': 'text/plain' },
        body: Buffer.from('No such file.'),
      };
    },
  };
}

async function fileResponse(folders: Folders, wanted: string, url: URL): Promise<OwnResponse | undefined> {
  const { files, path } = await locateFile(folders, wanted);
  const info = await files.stat(path);
  if (info?.kind === 'dir')
    return { status: 302, headers: { ...commonHeaders, location: `${localOrigin}${url.pathname}/` } };
  if (!info) return undefined;
  if (!files.shows(path)) throw new ToolError(`The policy keeps ${wanted} from this call.`);
  return found(path, await files.read(path));
}

function pathOf({ pathname }: URL): string {
  const path = decodeURIComponent(pathname.replace(/%(?![\da-f]{2})/gi, '%25'));
  return (path.endsWith('/') ? `${path}index.html` : path).replace(/^\/+/, '');
}

/** Browsers detect old charsets, but never UTF-8. */
function found(path: string, body: Buffer): OwnResponse {
  const type = mediaTypeOf(path);
  const charset = type.startsWith('text/') && isUtf8(body) ? '; charset=utf-8' : '';
  return { status: 200, headers: { ...commonHeaders, 'content-type': type + charset }, body };
}
