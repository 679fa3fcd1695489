import type * as z from 'zod';
import { recordUserAction } from '../../actions/record.js';
import { openForEditing } from '../../config/edited-file.js';
import { parseJsonc } from '../../config/jsonc.js';
import { type JsonPath, setAt } from '../../config/jsonc-editing.js';
import type { Services } from '../../pipeline/services.js';
import type { Done } from '../replies.js';

/** A config file while it is being changed. */
export interface Editing<Value> {
  /** With the changes so far. */
  current(): Value;
  set(path: JsonPath, value: unknown): void;
}

/**
 * Changes `settings.json` or `policy.json` and records it, with the summary that `change` returns. A file that is
 * broken, or would be, is left as it is.
 */
export function editConfig<Schema extends z.ZodType>(
  services: Services,
  name: 'settings' | 'policy',
  schema: Schema,
  change: (editing: Editing<z.output<Schema>>) => string,
): Promise<Done> {
  const path = services.home.file(`${name}.json`);
  return services.store().locks.hold([path], undefined, () => {
    const file = openForEditing(path);
    let { text } = file;
    let value = parseJsonc(text, schema, path);
    const summary = change({
      current: () => value,
      set(at, field) {
        text = setAt(text, at, field);
        value = parseJsonc(text, schema, path);
      },
    });
    file.save(text);
    return { message: recordUserAction(services, { kind: `${name}.changed`, tool: name, summary }) };
  });
}
