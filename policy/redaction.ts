export const redactionMarker = '[gezel:redacted]';

/** Shorter values would mask ordinary words. */
export const shortestCredential = 8;

const secretShapes = new RegExp(
  [
    String.raw`-----BEGIN [A-Z ]*PRIVATE KEY-----[\s\S]*?(?:-----END [A-Z ]*PRIVATE KEY-----|$)`,
    String.raw`\b(?:gh[pousr]_|github_pat_|glpat-|npm_|gzl_|hf_|xox[abprs]-|[sr]k_(?:live|test)_|sk-|AIza)[\w-]{16,}`,
    String.raw`\b(?:AKIA|ASIA)[A-Z0-9]{16}\b`,
    String.raw`\beyJ[\w-]{8,}\.[\w-]{8,}\.[\w-]{8,}`,
    String.raw`\b\d{8,10}:[\w-]{35}\b`,
    String.raw`(?<=\b(?:Bearer|Basic) )[\w.~+/=-]{16,}`,
    String.raw`(?<=://[^\s:/@]{1,64}:)[^\s@/]{3,128}(?=@)`,
  ].join('|'),
  'g',
);

const secretAssignment =
  /((?:password|passwd|secret|token|api[_-]?key|access[_-]?key)\\?["']?\s?[:=]\s?\\?["']?)[^\s"'\\,;&]{8,}/gi;

/** Values to mask, each with its encoded forms worked out once. It only grows. */
export class CredentialSet extends Set<string> {
  private forms: readonly string[] = [];
  private sizeAtLastUse = 0;

  /** `update` runs before each use, and may add to the set. */
  constructor(
    values: Iterable<string> = [],
    private readonly update?: () => void,
  ) {
    super(values);
  }

  mask(text: string): string {
    this.update?.();
    if (this.sizeAtLastUse !== this.size) {
      const forms = [...this].filter(({ length }) => length >= shortestCredential).flatMap(encodedForms);
      // Longest first, so that a credential which starts with another one leaves no tail.
      this.forms = [...new Set(forms)].sort((left, right) => right.length - left.length);
      this.sizeAtLastUse = this.size;
    }
    let masked = text;
    for (const form of this.forms) if (masked.includes(form)) masked = masked.replaceAll(form, redactionMarker);
    return masked;
  }
}

/** Masks known credentials, also where they appear JSON-escaped, URL-encoded or in base64. */
export function redactCredentials(text: string, credentials: Iterable<string>): string {
  return (credentials instanceof CredentialSet ? credentials : new CredentialSet(credentials)).mask(text);
}

/** Masks what looks like a secret. For records and logs, never for file text that a model may write back. */
export function redactSecretShapes(text: string): string {
  return text.replace(secretShapes, redactionMarker).replace(secretAssignment, `$1${redactionMarker}`);
}

/** Writing the marker back would replace a real credential with its mask. */
export function addsRedactionMarker(before: Buffer | undefined, after: Buffer): boolean {
  const markersAfter = countMarkers(after);
  return markersAfter > 0 && markersAfter > (before ? countMarkers(before) : 0);
}

function encodedForms(credential: string): string[] {
  return [
    credential,
    JSON.stringify(credential).slice(1, -1),
    encodeURIComponent(credential.toWellFormed()),
    Buffer.from(credential).toString('base64').replace(/=+$/, ''),
  ];
}

function countMarkers(content: Buffer): number {
  // Without its last zero byte, the UTF-16LE form is also found in UTF-16BE text.
  const forms = [Buffer.from(redactionMarker), Buffer.from(redactionMarker, 'utf16le').subarray(0, -1)];
  let found = 0;
  for (const form of forms) {
    for (let at = content.indexOf(form); at !== -1; at = content.indexOf(form, at + 1)) found++;
  }
  return found;
}
