const separator = Buffer.from('\nFrom ');
/** A line of a body can start with `From ` too. A real separator has a date as in C's `asctime`, or headers after it. */
const postmark = /^From .* [A-Z][a-z]{2} +\d{1,2} +\d{1,2}:\d\d.*\d{4}/;
const beforeHeaders = /^From [^\n]*\n[\w-]+:[^\n]*\n([\w-]+:|[ \t])/;

/** The messages of a mailbox, each without its `From ` line and with its body lines unescaped. */
export function* splitMailbox(bytes: Buffer): Generator<Buffer> {
  let start = 0;
  for (let at = bytes.indexOf(separator); at !== -1; at = bytes.indexOf(separator, at + 1)) {
    const head = bytes.toString('latin1', at + 1, at + 1000);
    const followsBlankLine = /\n\r?$/.test(bytes.toString('latin1', Math.max(0, at - 2), at));
    if (!postmark.test(head) && !(followsBlankLine && beforeHeaders.test(head))) continue;
    yield* messageIn(bytes.subarray(start, at + 1));
    start = at + 1;
  }
  yield* messageIn(bytes.subarray(start));
}

function messageIn(bytes: Buffer): Buffer[] {
  const text = bytes
    .toString('latin1')
    .replace(/^(\xef\xbb\xbf)?\s*(>?From [^\n]*\n)*/, '')
    .replace(/^>(>*From )/gm, '$1');
  return text.trim() === '' ? [] : [Buffer.from(text, 'latin1')];
}
