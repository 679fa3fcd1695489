export interface OwnResponse {
  readonly status: number;
  readonly headers: Readonly<Record<string, string>>;
  readonly body?: Uint8Array;
}

/** A host that the tool answers for by itself. No request for it leaves the process. */
export interface OwnSite {
  readonly hostname: string;
  /** No other host is reached, whatever the call may reach. */
  readonly isAlone?: boolean;
  /** What it throws is a refusal. */
  answer(method: string, url: URL): Promise<OwnResponse>;
}

/** In the shape that Playwright takes. */
export interface ProxyLogin {
  readonly server: string;
  readonly username: string;
  readonly password: string;
}

export interface Refusal {
  readonly url: string;
  readonly reason: string;
  /** The effect that the call lacks, where the policy was the cause. */
  readonly lacks?: 'network' | 'send';
}

/** An HTTP proxy on loopback. It ends TLS itself, so the browser has to accept any certificate from it. */
export interface PageProxy {
  readonly login: ProxyLogin;
  /** Requests that were refused, or that failed on their way. */
  readonly refusals: readonly Refusal[];
  /** Ends its connections. The login then reaches nothing, until its key is opened again. */
  close(): void;
}

/** Marks a response that the proxy made in place of the site's. Its body is the reason. */
export const refusalHeader = 'x-gezel-refusal';
