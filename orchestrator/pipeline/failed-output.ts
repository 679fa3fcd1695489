import { ToolError } from '../../sdk/errors.js';
import { type RichOutput, textOf } from '../../sdk/output.js';

/** A failure that is more than a message, as another server's can be. */
export class FailedOutput extends ToolError {
  constructor(readonly output: RichOutput) {
    super(textOf(output));
  }
}
