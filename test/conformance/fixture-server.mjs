// The tools, prompts and resources that the conformance scenarios describe, as a stdio server of either era.
import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import {
  CLIENT_CAPABILITIES_META_KEY,
  MissingRequiredClientCapabilityError,
  ProtocolError,
  Server,
} from '@modelcontextprotocol/server';
import { serveStdio } from '@modelcontextprotocol/server/stdio';

const pixel = 'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mP8z8DwHwAFBQIAX8jx0gAAAABJRU5ErkJggg==';
const silence = 'UklGRiQAAABXQVZFZm10IBAAAAABAAEAQB8AAEAfAAABAAgAZGF0YQAAAAA=';
const unguessable = randomBytes(16).toString('hex');

const text = (value) => ({ type: 'text', text: value });
const image = { type: 'image', data: pixel, mimeType: 'image/png' };
const embedded = (uri, value, mimeType = 'text/plain') => ({
  type: 'resource',
  resource: { uri, mimeType, text: value },
});
const says = (value) => ({ content: [text(value)] });
const fromUser = (...blocks) => ({ messages: blocks.map((content) => ({ role: 'user', content })) });

const form = (message, properties, required) => ({
  method: 'elicitation/create',
  params: { message, requestedSchema: { type: 'object', properties, required } },
});
const field = (message, name, type = 'string') => form(message, { [name]: { type } }, [name]);
const sample = (prompt) => ({
  method: 'sampling/createMessage',
  params: { messages: [{ role: 'user', content: text(prompt) }], maxTokens: 100 },
});
const roots = { method: 'roots/list', params: {} };
const titled = (...titles) => titles.map((title, index) => ({ const: `value${index + 1}`, title }));

/** A modern server's way to ask: `finish` runs once every request has its answer. */
function asking(inputRequests, finish, requestState) {
  return (_args, request) => {
    const answers = request.inputResponses ?? {};
    if (request.requestState() !== undefined && request.requestState() !== requestState)
      throw new ProtocolError(-32602, 'The request state was changed.');
    const isAnswered = Object.keys(inputRequests).every((key) => typeof answers[key] === 'object');
    return isAnswered ? finish(answers) : { resultType: 'input_required', inputRequests, requestState };
  };
}

const askName = field('What is your name?', 'name');
const greet = asking({ user_name: askName }, (answers) => says(`Hello, ${answers.user_name.content?.name}!`));
const confirm = { confirm: field('Please confirm', 'ok', 'boolean') };
const elicited = async (request, question) =>
  says(`Elicitation completed: ${JSON.stringify(await request.send(question))}`);
const capabilitiesOf = (request) => request.envelope?.[CLIENT_CAPABILITIES_META_KEY] ?? {};

async function inSteps(steps, report) {
  for (const step of steps) {
    await report(step);
    await sleep(50);
  }
  return says('Done.');
}

const logging = (_args, request) =>
  inSteps(['Tool execution started', 'Tool processing data', 'Tool execution completed'], (message) =>
    request.log('info', message),
  );

const tools = {
  test_simple_text: () => says('This is a simple text response for testing.'),
  test_image_content: () => ({ content: [image] }),
  test_audio_content: () => ({ content: [{ type: 'audio', data: silence, mimeType: 'audio/wav' }] }),
  test_embedded_resource: () => ({ content: [embedded('test://embedded-resource', 'Embedded content.')] }),
  test_multiple_content_types: () => ({
    content: [
      text('Three kinds:'),
      image,
      embedded('test://mixed-content-resource', '{"value":1}', 'application/json'),
    ],
  }),
  test_error_handling: () => ({ ...says('This tool always fails.'), isError: true }),
  test_tool_with_logging: logging,
  test_logging_tool: logging,
  test_tool_with_progress: (_args, { _meta, notify }) =>
    inSteps([0, 50, 100], (progress) =>
      notify({
        method: 'notifications/progress',
        params: { progressToken: _meta.progressToken, progress, total: 100 },
      }),
    ),
  test_sampling: async ({ prompt }, request) =>
    says(`LLM response: ${(await request.send(sample(prompt))).content.text}`),
  test_elicitation: ({ message }, request) =>
    elicited(
      request,
      form(message, { username: { type: 'string' }, email: { type: 'string' } }, ['username', 'email']),
    ),
  test_elicitation_sep1034_defaults: (_args, request) =>
    elicited(
      request,
      form('Each field has a default.', {
        name: { type: 'string', default: 'John Doe' },
        age: { type: 'integer', default: 30 },
        score: { type: 'number', default: 95.5 },
        status: { type: 'string', enum: ['active', 'inactive', 'pending'], default: 'active' },
        verified: { type: 'boolean', default: true },
      }),
    ),
  test_elicitation_sep1330_enums: (_args, request) =>
    elicited(
      request,
      form('Each field is a kind of choice.', {
        untitledSingle: { type: 'string', enum: ['option1', 'option2', 'option3'] },
        titledSingle: { type: 'string', oneOf: titled('First Option', 'Second Option', 'Third Option') },
        legacyEnum: { type: 'string', enum: ['opt1', 'opt2', 'opt3'], enumNames: ['One', 'Two', 'Three'] },
        untitledMulti: { type: 'array', items: { type: 'string', enum: ['option1', 'option2', 'option3'] } },
        titledMulti: { type: 'array', items: { anyOf: titled('First Choice', 'Second Choice', 'Third Choice') } },
      }),
    ),
  test_missing_capability(_args, request) {
    if (capabilitiesOf(request).sampling) return says('The client can sample.');
    throw new MissingRequiredClientCapabilityError({ requiredCapabilities: { sampling: {} } });
  },
  test_streaming_elicitation: greet,
  test_input_required_result_elicitation: greet,
  test_input_required_result_sampling: asking(
    { capital_question: sample('What is the capital of France?') },
    (answers) => says(answers.capital_question.content.text),
  ),
  test_input_required_result_list_roots: asking({ client_roots: roots }, (answers) => says(JSON.stringify(answers))),
  test_input_required_result_request_state: asking(confirm, () => says('state-ok'), unguessable),
  test_input_required_result_tampered_state: asking(confirm, () => says('state-ok'), unguessable),
  test_input_required_result_multiple_inputs: asking(
    { user_name: askName, greeting: sample('Generate a greeting'), client_roots: roots },
    () => says('All three arrived.'),
    unguessable,
  ),
  test_input_required_result_multi_round(args, request) {
    const second = asking(
      { step2: field('Step 2: What is your favorite color?', 'color') },
      () => says('Done.'),
      'two',
    );
    const first = asking({ step1: askName }, () => second(args, { requestState: () => undefined }), 'one');
    return (request.requestState() === 'two' ? second : first)(args, request);
  },
  test_input_required_result_capabilities(args, request) {
    const { sampling, elicitation } = capabilitiesOf(request);
    const requests = { ...(sampling && { greeting: sample('Say hello') }), ...(elicitation && { user_name: askName }) };
    return asking(requests, () => says('Done.'))(args, request);
  },
  test_trigger_tool_change(_args, _request, server) {
    tools[`added_${Object.keys(tools).length}`] = () => says('Added later.');
    return server.sendToolListChanged().then(() => says('A tool was added.'));
  },
  test_trigger_prompt_change(_args, _request, server) {
    prompts[`added_${Object.keys(prompts).length}`] = () => fromUser(text('Added later.'));
    return server.sendPromptListChanged().then(() => says('A prompt was added.'));
  },
};

const prompts = {
  test_simple_prompt: () => fromUser(text('This is a simple prompt for testing.')),
  test_prompt_with_arguments: ({ arg1, arg2 }) =>
    fromUser(text(`Prompt with arguments: arg1='${arg1}', arg2='${arg2}'`)),
  test_prompt_with_embedded_resource: ({ resourceUri }) =>
    fromUser(embedded(resourceUri, 'Embedded.'), text('Use it.')),
  test_prompt_with_image: () => fromUser(image, text('Describe it.')),
  test_input_required_result_prompt: asking({ user_context: field('What context?', 'context') }, (answers) =>
    fromUser(text(`Context: ${answers.user_context.content?.context}`)),
  ),
};

const resources = {
  'test://static-text': { mimeType: 'text/plain', text: 'This is the content of the static text resource.' },
  'test://static-binary': { mimeType: 'image/png', blob: pixel },
  'test://watched-resource': { mimeType: 'text/plain', text: 'Watched.' },
};

function readResource({ params: { uri } }) {
  const id = uri.match(/^test:\/\/template\/(.+)\/data$/)?.[1];
  const content = id ? { mimeType: 'application/json', text: JSON.stringify({ id }) } : resources[uri];
  if (!content) throw new ProtocolError(-32602, 'Resource not found', { uri });
  return { contents: [{ uri, ...content }] };
}

const described = (table) => Object.keys(table).map((name) => ({ name, description: `The fixture's ${name}.` }));

serveStdio(() => {
  const changing = { listChanged: true };
  const capabilities = {
    tools: changing,
    prompts: changing,
    resources: { subscribe: true },
    completions: {},
    logging: {},
  };
  const server = new Server({ name: 'fixture', version: '1' }, { capabilities });
  const handlers = {
    'tools/list': () => ({ tools: described(tools).map((tool) => ({ ...tool, inputSchema: { type: 'object' } })) }),
    'tools/call': ({ params }, { mcpReq }) => tools[params.name](params.arguments ?? {}, mcpReq, server),
    'prompts/list': () => ({ prompts: described(prompts) }),
    'prompts/get': ({ params }, { mcpReq }) => prompts[params.name](params.arguments ?? {}, mcpReq),
    'resources/list': () => ({ resources: described(resources).map((one) => ({ ...one, uri: one.name })) }),
    'resources/templates/list': () => ({
      resourceTemplates: [{ name: 'data', uriTemplate: 'test://template/{id}/data' }],
    }),
    'resources/read': readResource,
    'resources/subscribe': () => ({}),
    'resources/unsubscribe': () => ({}),
    'completion/complete': () => ({ completion: { values: ['paris', 'park'] } }),
  };
  for (const [method, handler] of Object.entries(handlers)) server.setRequestHandler(method, handler);
  return server;
});
