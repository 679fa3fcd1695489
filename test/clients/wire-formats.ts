// The four APIs that the clients speak. Each reads a request as `{ tools, result }`, the names offered and the latest
// tool result, and writes a reply, `{ text }` or `{ id, tool, args }`, as a stream of events.

const textIn = (content) =>
  [content ?? []]
    .flat()
    .map((part) => part.text ?? part)
    .join('\n');

const anthropic = {
  path: /^\/v1\/messages$/,
  read: ({ tools = [], messages }) => ({
    tools: tools.map(({ name }) => name),
    result: textIn(messages.flatMap(({ content }) => content).findLast(({ type }) => type === 'tool_result')?.content),
  }),
  write({ text, id, tool, args }) {
    const usage = { input_tokens: 1, output_tokens: 1 };
    const message = { id: `msg_${id}`, type: 'message', role: 'assistant', model: 'scripted', content: [], usage };
    const block = tool ? { type: 'tool_use', id, name: tool, input: {} } : { type: 'text', text: '' };
    const delta = tool
      ? { type: 'input_json_delta', partial_json: JSON.stringify(args) }
      : { type: 'text_delta', text };
    return [
      { type: 'message_start', message },
      { type: 'content_block_start', index: 0, content_block: block },
      { type: 'content_block_delta', index: 0, delta },
      { type: 'content_block_stop', index: 0 },
      { type: 'message_delta', delta: { stop_reason: tool ? 'tool_use' : 'end_turn' }, usage },
      { type: 'message_stop' },
    ];
  },
};

/** A tool in a namespace is named `namespace.tool` here. */
const responses = {
  path: /^\/v1\/responses$/,
  read: ({ tools = [], input }) => ({
    tools: tools.flatMap(({ name, type, tools }) => tools?.map((tool) => `${name}.${tool.name}`) ?? name ?? type),
    result: textIn(input.findLast(({ type }) => type.endsWith('_call_output'))?.output),
  }),
  write({ text, id, tool, args }) {
    const [name, namespace] = tool?.split('.').reverse() ?? [];
    const item = !tool
      ? { type: 'message', id, role: 'assistant', content: [{ type: 'output_text', text }] }
      : typeof args === 'string'
        ? { type: 'custom_tool_call', call_id: id, name, input: args }
        : { type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(args) };
    const usage = { input_tokens: 1, output_tokens: 1, total_tokens: 2 };
    return [
      { type: 'response.created', response: { id } },
      { type: 'response.output_item.done', item },
      { type: 'response.completed', response: { id, usage } },
    ];
  },
};

const chatCompletions = {
  path: /^\/v1\/chat\/completions$/,
  read: ({ tools = [], messages }) => ({
    tools: tools.map((tool) => (tool.function ?? tool.custom).name),
    result: textIn(messages.findLast(({ role }) => role === 'tool')?.content),
  }),
  write({ text, id, tool, args }) {
    const call = { index: 0, id, type: 'function', function: { name: tool, arguments: JSON.stringify(args) } };
    const chunk = (delta, finish_reason) => ({ id, model: 'scripted', choices: [{ index: 0, delta, finish_reason }] });
    return [
      chunk({ role: 'assistant', ...(tool ? { tool_calls: [call] } : { content: text }) }, null),
      {
        ...chunk({}, tool ? 'tool_calls' : 'stop'),
        usage: { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 },
      },
    ];
  },
};

const gemini = {
  path: /:streamGenerateContent$/,
  read({ tools = [], contents }) {
    const { response } =
      contents.flatMap(({ parts }) => parts).findLast((part) => part.functionResponse)?.functionResponse ?? {};
    return {
      tools: tools.flatMap(({ functionDeclarations = [] }) => functionDeclarations.map(({ name }) => name)),
      result: response?.output ?? response?.error ?? '',
    };
  },
  write({ text, tool, args }) {
    const parts = [tool ? { functionCall: { name: tool, args } } : { text }];
    return [{ candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }] }];
  },
};

export const wireFormats = [anthropic, responses, chatCompletions, gemini];
