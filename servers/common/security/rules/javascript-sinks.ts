import { type CallSite, optionOf, type Value } from '../flow/values.js';
import { type Sink, shellLine, sqlInputs, unlessStructured } from './sink.js';

const spawns = /^(child_process\.(spawn|execFile|fork)(Sync)?|execa(\.execa(Sync)?)?|cross-spawn(\.sync)?)$/;
const files = String.raw`^(fs|fs/promises|fs\.promises|fs-extra|graceful-fs)\.`;

export const javascriptSinks: readonly Sink[] = [
  {
    harm: 'sql',
    callee: /(\.|^~)(query|execute|exec|raw|all|get|run|each|prepare|unsafe|literal|\w+Raw|\$\w+RawUnsafe)$/,
    inputs: sqlInputs,
  },
  { harm: 'eval', callee: /^((window|global|globalThis)\.)?eval$|^vm\.(runIn\w+|Script|compileFunction)$/ },
  { harm: 'eval', callee: /^Function$/, inputs: ({ args }) => [args.at(-1)] },
  { harm: 'eval', callee: /\.(find|findOne|count\w*)$/, inputs: (call) => [optionOf(call, '$where')] },
  { harm: 'template', callee: /^(ejs|pug|handlebars|nunjucks|lodash)\.(render|compile|renderString|template)$/ },
  { harm: 'shell', callee: /^((child_process|shelljs)\.)?exec(Sync)?$|^execa\.(execaC|c)ommand(Sync)?$/ },
  { harm: 'shell', callee: spawns, inputs: shellInputs },
  { harm: 'program', callee: spawns },
  { harm: 'response', callee: /^~?(res|resp|response)(\.\w+\(\))*\.(send|write|end)$/, inputs: htmlBody },
  {
    harm: 'response',
    callee: /^~reply(\.\w+\(\))+\.send$|^(next\/server\.Next)?Response$/,
    inputs: (call) => (contentTypeOf(call)?.includes('html') ? [call.args[0]] : []),
  },
  { harm: 'markup', callee: /^document\.write(ln)?$|^(\$|jQuery|jquery)\(\)\.html$/ },
  { harm: 'markup', callee: /\.insertAdjacentHTML$/, inputs: ({ args }) => [args[1]] },
  {
    harm: 'request',
    callee:
      /^(fetch|node-fetch|undici\.(fetch|request)|https?\.(get|request)|(axios|got|ky|needle|superagent|request)(\.(create|extend)\(\))?(\.(get|post|put|patch|delete|head|request))?)$/,
    inputs: ({ args: [first] }) =>
      first?.fields ? ['url', 'uri', 'host', 'hostname'].map((key) => first.fields?.get(key)) : [first],
  },
  {
    harm: 'file',
    callee: new RegExp(
      `${files}((read|write|append)File|create(Read|Write)Stream|readdir|unlink|rm|rmdir|remove|open)(Sync)?$`,
    ),
  },
  {
    harm: 'file',
    callee: new RegExp(`${files}(copyFile|copy|cp|rename)(Sync)?$`),
    inputs: ({ args }) => args.slice(0, 2),
  },
  {
    harm: 'file',
    callee: /^~?(res|resp|response)(\.\w+\(\))*\.(sendFile|download)$/,
    inputs: (call) => (optionOf(call, 'root') ? [] : [call.args[0]]),
  },
  {
    harm: 'unserialize',
    callee: /^(node-serialize|serialize-to-js|funcster|cryo)\.(unserialize|(deepD|d)eserialize|parse)$/,
  },
];

/** Targets of an assignment, and keys of a field, that take HTML. */
export const markupTargets = /\.(inner|outer)HTML$|^__html$/;

function shellInputs(call: CallSite): (Value | undefined)[] {
  const [program, list] = call.args;
  const shell = optionOf(call, 'shell');
  if (shell && shell.text !== 'false') return [program, list?.items && list];
  return [shellLine([program, ...(list?.items ?? [])])];
}

function htmlBody(call: CallSite): (Value | undefined)[] {
  return /plain|json|^text$|txt/.test(contentTypeOf(call) ?? '') ? [] : [unlessStructured(call.args[0])];
}

/** From `res.type('html').send(…)`, or from the `headers` of a `Response`. */
function contentTypeOf(call: CallSite): string | undefined {
  const headers = optionOf(call, 'headers')?.fields;
  const header = headers?.get('Content-Type') ?? headers?.get('content-type');
  if (header) return header.text;
  const before = call.receiver?.call;
  if (!before) return undefined;
  const setsType = /^(type|contentType)$/.test(before.method) || /^content-type$/i.test(before.args[0]?.text ?? '');
  return setsType ? before.args.at(-1)?.text : contentTypeOf(before);
}
