export interface RemoteAddress {
  /** In lower case, without a port. */
  readonly host: string;
  /** Without a slash at either end, or `.git`. */
  readonly path: string;
}

/** Takes a URL, or `user@host:path`. A folder on this machine gives nothing. */
export function parseRemoteAddress(address: string): RemoteAddress | undefined {
  const url = address.includes('://') && URL.canParse(address) ? new URL(address) : undefined;
  const short = address.includes('://') ? undefined : address.match(/^(?:[^/]*@)?([^/:\\]{2,}):(?!:)(.*)$/);
  const host = url?.hostname ?? short?.[1];
  const path = url?.pathname ?? short?.[2] ?? '';
  return host ? { host: host.toLowerCase(), path: path.replace(/^\/+|(\.git)?\/*$/g, '') } : undefined;
}

/** Tokens are often kept in a remote's URL, and git prints it. */
export function withoutLogins(text: string): string {
  return text.replace(/(https?:\/\/)[^\s/]*@/g, '$1');
}
