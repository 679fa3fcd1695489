import { redactCredentials } from '../../../policy/redaction.js';
import { showControlCharacters } from '../../pipeline/approval-text.js';
import type { Services } from '../../pipeline/services.js';

/** Text from a model, a file or a server, for the user to judge: with no credential, and nothing that reorders it. */
export function shownText({ credentials }: Services, text: string): string {
  return showControlCharacters(redactCredentials(text, credentials));
}
