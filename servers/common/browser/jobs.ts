/** What passes between a tool and the browser's worker. */
import type { ProxyLogin } from '../../../sdk/page-proxy.js';

export interface BrowserProgram {
  readonly executable: string;
  readonly sandbox: boolean;
}

export interface Viewport {
  readonly width: number;
  readonly height: number;
}

export interface BrowserAccess extends BrowserProgram {
  readonly proxy: ProxyLogin;
  readonly idleMs: number;
}

/** A job on one page, which is closed afterwards. */
export interface PageJob {
  readonly access: BrowserAccess;
  readonly url: string;
  readonly viewport?: Viewport;
}

/** An uncaught exception, an error in the console, or a file that did not load. */
export interface PageProblem {
  readonly text: string;
  /** The address that did not load. */
  readonly resource?: string;
}

export interface Loaded {
  readonly status: number;
  readonly problems: readonly PageProblem[];
}

export interface PrintOptions {
  readonly format: string;
  readonly landscape: boolean;
  readonly margin: string;
  readonly pageNumbers: boolean;
}

export interface Review extends Loaded {
  readonly layout: readonly string[];
  readonly contrast: readonly string[];
  readonly textsMeasured: number;
  readonly screenshot: Screenshot;
}

export interface Screenshot {
  readonly data: Uint8Array;
  readonly mediaType: 'image/png' | 'image/jpeg';
  /** The page goes on below the picture. */
  readonly isCut: boolean;
}

export interface Browsed {
  /** A line or more for each step that was done. */
  readonly outcomes: readonly string[];
  /** Why the step after those failed. */
  readonly failure?: string;
  readonly screenshots: readonly Screenshot[];
  readonly problems: readonly PageProblem[];
  /** Missing once the last tab is closed. */
  readonly page?: { readonly url: string; readonly title: string; readonly snapshot: string };
}
