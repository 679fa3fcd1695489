import type { GezelSDK } from './api.js';
import { host } from './host.js';

const bytesPerPiece = 8192;

function call<Result>(method: string, args: object = {}): Promise<Result> {
  return host().call(method, args);
}

/** Bytes travel as text with one character for each. */
function encoded(content: string | Uint8Array): { content: string; isBytes?: true } {
  if (!(content instanceof Uint8Array)) return { content };
  let text = '';
  for (let start = 0; start < content.length; start += bytesPerPiece)
    text += String.fromCharCode(...content.subarray(start, start + bytesPerPiece));
  return { content: text, isBytes: true };
}

function decoded(text: string): Uint8Array {
  const bytes = new Uint8Array(text.length);
  for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
  return bytes;
}

export const gezel: GezelSDK = {
  get input() {
    return host().input;
  },
  output: (value) => host().output(value),
  log: (...values) => host().log(...values),
  fs: {
    read: (path) => call('fs.read', { path }),
    readBytes: (path) => call<string>('fs.readBytes', { path }).then(decoded),
    write: (path, content) => call('fs.write', { path, ...encoded(content) }),
    list: (path) => call('fs.list', { path }),
    listAll: () => call('fs.listAll'),
    stat: (path) => call('fs.stat', { path }),
    rm: (path) => call('fs.rm', { path }),
    mkdir: (path) => call('fs.mkdir', { path }),
    rename: (from, to) => call('fs.rename', { from, to }),
  },
  artifacts: {
    read: (path) => call('artifacts.read', { path }),
    write: (path, content) => call('artifacts.write', { path, ...encoded(content) }),
    list: (path, options) => call('artifacts.list', { path, ...options }),
    delete: (path) => call('artifacts.delete', { path }),
  },
  documents: {
    read: (path) => call('documents.read', { path }),
    write: (path, content) => call('documents.write', { path, ...encoded(content) }),
    list: () => call('documents.list', { recursive: true }),
    delete: (path) => call('documents.delete', { path }),
  },
  task: {
    get: (ref) => call('task.get', { ref }),
    steps: (ref) => call('task.steps', { ref }),
    currentStep: (ref) => call('task.currentStep', { ref }),
    update: (ref, patch) => call('task.update', { ref, patch }),
    create: (request) => call('task.create', { request }),
    advance: (ref, nextStepId) => call('task.advance', { ref, nextStepId }),
    writeNotes: (ref, text, stepId) => call('task.writeNotes', { ref, text, stepId }),
    appendNote: (ref, text, stepId) => call('task.appendNote', { ref, text, stepId }),
    readNotes: (ref, stepId) => call('task.readNotes', { ref, stepId }),
    deleteNote: (ref, noteId) => call('task.deleteNote', { ref, noteId }),
  },
  memory: {
    search: (query) => call('memory.search', { query }),
    save: (text, options) => call('memory.save', { ...options, text }),
  },
  llm: { oneShot: (prompt, options) => call('llm.oneShot', { ...options, prompt }) },
  mcp: { call: (tool, args) => call('mcp.call', { tool, args }) },
  http: {
    request: (url, options) => call('http.request', { ...options, url }),
    authed: (url, options) => call('http.authed', { ...options, url }),
  },
  script: { run: (name, input) => call('script.run', { name, input }) },
};
