import { buffer } from 'node:stream/consumers';
import * as z from 'zod';
import { messageOf, ToolError } from '../../../sdk/errors.js';
import { textOf } from '../../../sdk/output.js';
import { decodeUnicode } from '../../../servers/common/text/unicode.js';
import { parseJsonc } from '../../config/jsonc.js';
import type { CallRequest } from '../../pipeline/call.js';
import { explainCall } from '../../pipeline/explain.js';
import { type Command, UsageError } from '../command.js';
import { callInForeground } from '../foreground-call.js';
import { type Invocation, oneOf } from '../invocation.js';

export const call: Command = {
  usage: ["call TOOL ['JSON'|-]  Make one call through the pipeline; - reads the arguments from stdin"],
  maxArguments: 2,
  async run(invocation) {
    const result = await callInForeground(invocation.services, await requestAt(invocation, 0));
    const { id, tool, outcome } = result;
    const text = textOf(result.output);
    if (outcome !== 'ok' && !invocation.flag('json')) throw new ToolError(text);
    return { json: { id, tool, outcome, text, approval: result.approval?.id }, text, failed: outcome !== 'ok' };
  },
};

export const policy: Command = {
  usage: ["policy explain TOOL ['JSON']  Show the verdict on a call and the rule behind it, without running it"],
  maxArguments: 3,
  async run(invocation) {
    oneOf(invocation.argument(0, 'explain'), ['explain'], 'gezel policy');
    const explanation = await explainCall(invocation.services, await requestAt(invocation, 1));
    const { verdict, reason, effects, note } = explanation;
    const lines = [
      `${verdict}: ${reason}`,
      ...effects.map((effect) => `  ${effect}`),
      ...(note ? [`Note: ${note}`] : []),
    ];
    return { json: explanation, text: lines.join('\n') };
  },
};

async function requestAt(invocation: Invocation, index: number): Promise<CallRequest> {
  const tool = invocation.argument(index, 'TOOL');
  const given = invocation.positionals[index + 1];
  const text = given === '-' ? decodeUnicode(await buffer(process.stdin)).text : given;
  const { caller } = invocation;
  try {
    const args = text === undefined ? undefined : parseJsonc(text, z.record(z.string(), z.unknown()), 'The arguments');
    return { caller, tool, arguments: args };
  } catch (error) {
    throw new UsageError(`${messageOf(error)} Give a JSON object, such as '{"path": "README.md"}'.`);
  }
}
