import { existsSync, readFileSync, realpathSync } from 'node:fs';
import { TextDocument } from '../../servers/common/text/text-document.js';
import { decodeUnicode } from '../../servers/common/text/unicode.js';
import { writePrivateFile } from '../store/private-files.js';

export interface EditedFile {
  /** With line feeds for line endings. Empty if the file is missing. */
  readonly text: string;
  /** Keeps the encoding and the line endings, and writes through a link. */
  save(text: string): void;
}

/** A file in the home that people also edit by hand. */
export function openForEditing(path: string): EditedFile {
  const exists = existsSync(path);
  const decoded = decodeUnicode(exists ? readFileSync(path) : Buffer.alloc(0));
  const document = new TextDocument(decoded.text);
  return {
    text: document.text,
    save(text) {
      const { raw } = document.apply([{ start: 0, end: document.text.length, text }]);
      writePrivateFile(exists ? realpathSync(path) : path, decoded.encode(raw));
    },
  };
}
