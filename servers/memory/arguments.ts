import * as z from 'zod';
import { cleanText } from './note-format.js';

const maxNoteChars = 20_000;

export const noteText = z
  .string()
  .max(maxNoteChars, `a note holds at most ${maxNoteChars} characters; keep longer text with write_document`)
  .overwrite(cleanText)
  .min(1, 'it is empty');

/** On one line. */
export const shortText = z
  .string()
  .max(500)
  .overwrite((text) => cleanText(text).replace(/\s+/g, ' '));
