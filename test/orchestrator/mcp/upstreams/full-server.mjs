// A server with every feature that the gateway relays. With `legacy` or `modern` as its argument, it serves that era
// alone on stdio.
import { once } from 'node:events';
import { Server } from '@modelcontextprotocol/server';
import { StdioServerTransport, serveStdio } from '@modelcontextprotocol/server/stdio';

const says = (text) => ({ content: [{ type: 'text', text }] });
const questions = {
  name: {
    method: 'elicitation/create',
    params: { message: 'Name?', requestedSchema: { type: 'object', properties: { name: { type: 'string' } } } },
  },
  sample: {
    method: 'sampling/createMessage',
    params: { messages: [{ role: 'user', content: { type: 'text', text: 'Greet.' } }], maxTokens: 9 },
  },
};

/** Returns a factory. `notifier` is for a stateless server, whose changes belong to no connection. */
export function fullServer(scheme, notifier) {
  const uri = `${scheme}://note`;
  const prompts = [{ name: 'greet', arguments: [{ name: 'who' }] }];
  const resources = [{ name: 'note', uri }];
  let wasCancelled = false;
  const tools = {
    async report({ _meta, notify, log }) {
      const params = { progressToken: _meta.progressToken, progress: 1, total: 2, message: 'half' };
      await notify({ method: 'notifications/progress', params });
      await log('debug', 'too fine');
      await log('error', 'logged');
      return { ...says('reported'), structuredContent: { done: true } };
    },
    ask: ({ inputResponses: answers }) =>
      answers?.name
        ? says(`${answers.sample.content.text}, ${answers.name.content.name}`)
        : { resultType: 'input_required', inputRequests: questions },
    async wait({ _meta, notify, signal }) {
      const aborted = once(signal, 'abort');
      await notify({ method: 'notifications/progress', params: { progressToken: _meta.progressToken, progress: 1 } });
      await aborted;
      wasCancelled = true;
      return says('too late');
    },
    was_cancelled: () => says(String(wasCancelled)),
    async grow(_request, server) {
      tools.grown = () => says('grown');
      prompts.push({ name: 'grown' });
      resources.push({ name: 'grown', uri: `${scheme}://grown` });
      const stateless = notifier?.();
      if (stateless) for (const list of ['tools', 'prompts', 'resources']) stateless[`${list}Changed`]();
      else for (const list of ['Tool', 'Prompt', 'Resource']) await server[`send${list}ListChanged`]();
      return says('grew');
    },
    async touch(_request, server) {
      if (notifier) notifier().resourceUpdated(uri);
      else await server.sendResourceUpdated({ uri });
      return says('touched');
    },
  };

  return () => {
    const changing = { listChanged: true };
    const capabilities = {
      tools: changing,
      prompts: changing,
      resources: { ...changing, subscribe: true },
      completions: {},
      logging: {},
    };
    const server = new Server({ name: scheme, version: '1' }, { capabilities });
    const handlers = {
      'tools/list': () => ({ tools: Object.keys(tools).map((name) => ({ name, inputSchema: { type: 'object' } })) }),
      'tools/call': ({ params }, { mcpReq }) => tools[params.name](mcpReq, server),
      'prompts/list': () => ({ prompts }),
      'prompts/get': ({ params }) => ({
        messages: [{ role: 'assistant', content: { type: 'text', text: `Hello, ${params.arguments.who}` } }],
      }),
      'resources/list': () => ({ resources }),
      'resources/templates/list': () => ({
        resourceTemplates: [{ name: 'item', uriTemplate: `${scheme}://item/{id}` }],
      }),
      'resources/read': ({ params }) => ({ contents: [{ uri: params.uri, text: `Text of ${params.uri}` }] }),
      'resources/subscribe': () => ({}),
      'resources/unsubscribe': () => ({}),
      'completion/complete': ({ params }) => ({ completion: { values: [`${params.argument.value}-${scheme}`] } }),
    };
    for (const [method, handler] of Object.entries(handlers)) server.setRequestHandler(method, handler);
    return server;
  };
}

if (process.argv[2] === 'legacy') await fullServer('stdio-legacy')().connect(new StdioServerTransport());
if (process.argv[2] === 'modern') serveStdio(fullServer('stdio-modern'), { legacy: 'reject' });
