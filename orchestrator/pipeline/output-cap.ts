import { mkdirSync } from 'node:fs';
import { dirname } from 'node:path';
import { redactCredentials } from '../../policy/redaction.js';
import { messageOf } from '../../sdk/errors.js';
import { maxFileBytes } from '../../sdk/files.js';
import { RichOutput, textOf } from '../../sdk/output.js';
import { cut } from '../../sdk/wording.js';
import { countLineFeeds } from '../../servers/common/text/text-document.js';
import { type Settings, settingsOrDefaults } from '../config/settings.js';
import { writePrivateFile } from '../store/private-files.js';
import { spillFolder } from './areas.js';
import type { Call } from './call.js';
import { type Caller, defaultOutputChars } from './caller.js';
import type { Services } from './services.js';

/** Kept free for the note that says how to continue. */
const noteChars = 500;
/** No setting or client has a lower cap, so a shorter output needs no look at either. */
const lowestCap = 2000;

export function outputCharsFor(caller: Caller, settings: Settings): number {
  if (caller.takesWholeOutput) return maxFileBytes;
  return settings.limits.outputChars ?? caller.outputChars ?? defaultOutputChars;
}

export function redactOutput(output: RichOutput, credentials: ReadonlySet<string>): RichOutput {
  const clean = (text: string): string => redactCredentials(text, credentials).toWellFormed();
  const isPlain = Object.keys(output.extra).length === 0 && output.content.every((block) => block.type === 'text');
  if (isPlain) return new RichOutput(output.content.map((block) => ({ ...block, text: clean(block.text ?? '') })));
  const copy = JSON.parse(JSON.stringify(output), (_key, value: unknown) =>
    typeof value === 'string' ? clean(value) : value,
  );
  return new RichOutput(copy.content, copy.extra);
}

/** Past the cap, the whole text becomes an artifact, and the reply is its start and the way to the rest. */
export function capOutput(services: Services, call: Call, output: RichOutput, settings?: Settings): RichOutput {
  const length = output.content.reduce((total, block) => total + (block.text?.length ?? 0), 0);
  if (length <= lowestCap) return output;
  const cap = outputCharsFor(call.request.caller, settings ?? settingsOrDefaults(services.settings));
  if (length <= cap) return output;

  const whole = textOf(output);
  const fitting = cut(whole, cap - noteChars);
  const lastBreak = fitting.lastIndexOf('\n');
  const head = lastBreak > fitting.length / 2 ? fitting.slice(0, lastBreak + 1) : fitting;
  const note = `[Cut after ${head.length} of ${whole.length} characters. ${saveRest(services, call, whole, head)}]`;
  const media = output.content.filter((block) => block.text === undefined);
  return new RichOutput([{ type: 'text', text: `${head}${head.endsWith('\n') ? '' : '\n'}${note}` }, ...media]);
}

function saveRest(services: Services, call: Call, whole: string, head: string): string {
  const { caller } = call.request;
  const path = `${spillFolder}/${call.id}.txt`;
  try {
    const workspace = services.workspaces().open(caller.folder);
    const { absolute } = workspace.wallOf('artifacts').locate(path);
    services.store().spills.add(workspace.project, path, [...call.paths]);
    mkdirSync(dirname(absolute), { recursive: true });
    writePrivateFile(absolute, whole);
  } catch (error) {
    return `The rest could not be saved (${cut(messageOf(error), 200)}). Ask for less at a time.`;
  }
  const canRead = services.catalog
    .toolsOf(caller, settingsOrDefaults(services.settings))
    .some(({ name }) => name === 'read_artifact');
  if (!canRead)
    return `All of it is saved as the artifact ${path}, which this server cannot read. Ask for less at a time.`;
  const column = head.length - head.lastIndexOf('\n');
  const position = { path, lines: { start: countLineFeeds(head) + 1 }, startColumn: column > 1 ? column : undefined };
  return `All of it is saved as the artifact ${path}. Continue with read_artifact ${JSON.stringify(position)}, or search it with grep_artifact.`;
}
