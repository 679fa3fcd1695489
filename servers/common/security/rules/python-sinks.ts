import type { CallSite, Value } from '../flow/values.js';
import { type Sink, shellLine, sqlInputs, unlessStructured } from './sink.js';

const subprocess = /^subprocess\.(run|call|check_call|check_output|Popen)$/;
const httpClient = String.raw`^(requests|httpx|aiohttp|urllib3)(\.\w*(Session|session|Client|Manager)\(\))?\.`;

const argument =
  (index: number, keyword: string) =>
  ({ args, named }: CallSite): (Value | undefined)[] => [named.get(keyword) ?? args[index]];

export const pythonSinks: readonly Sink[] = [
  {
    harm: 'sql',
    callee: /\.(execute|executemany|executescript|exec_driver_sql|raw|RawSQL|query|read_sql(_query)?|fetch(row|val)?)$/,
    inputs: sqlInputs,
  },
  { harm: 'sql', callee: /\.objects\b.*\.extra$/, inputs: ({ named }) => named.get('where')?.items ?? [] },
  { harm: 'eval', callee: /^(eval|exec)$/ },
  {
    harm: 'template',
    callee: /^(flask\.)?render_template_string$|^(jinja2|django\.template)\.Template$|^jinja2\..*\.from_string$/,
  },
  { harm: 'response', callee: /^(flask\.)?render_template_string$/ },
  { harm: 'shell', callee: /^(os\.(system|popen)|subprocess\.get(status)?output|asyncio\.create_subprocess_shell)$/ },
  { harm: 'shell', callee: subprocess, inputs: shellInputs },
  { harm: 'program', callee: subprocess, inputs: ({ args: [first] }) => [first?.items ? first.items[0] : first] },
  {
    harm: 'response',
    callee: /(^|\.)(HttpResponse\w{0,10}|HTMLResponse|make_response)$|^flask\.Response$/,
    inputs: htmlBody,
  },
  { harm: 'markup', callee: /^((markupsafe|flask|jinja2|django)[\w.]*\.)?(Markup|mark_safe)$/ },
  { harm: 'request', callee: new RegExp(`${httpClient}(get|post|put|patch|delete|head)$`), inputs: argument(0, 'url') },
  { harm: 'request', callee: new RegExp(`${httpClient}(request|stream)$`), inputs: argument(1, 'url') },
  { harm: 'request', callee: /^urllib(2|\.request)?\.(urlopen|urlretrieve)$/, inputs: argument(0, 'url') },
  { harm: 'file', callee: /^((io|codecs|aiofiles)\.)?open$|^os\.(remove|unlink|listdir|rmdir|open)$|^shutil\.rmtree$/ },
  { harm: 'file', callee: /^shutil\.(copy\w*|move)$|^os\.rename$/, inputs: ({ args }) => args.slice(0, 2) },
  { harm: 'file', callee: /^(flask\.)?send_file$|^(fastapi|starlette)\.responses\.FileResponse$|\.files\..*\.save$/ },
  { harm: 'file', callee: /\.((read|write)_(text|bytes))$/, inputs: ({ receiver }) => [receiver] },
  { harm: 'unserialize', callee: /^(_?pickle|cPickle|dill|cloudpickle|marshal)\.loads?$|^jsonpickle\.decode$/ },
  { harm: 'unserialize', callee: /^yaml\.(unsafe_)?load(_all)?$/, inputs: yamlInputs },
];

function shellInputs({ args: [first], named }: CallSite): (Value | undefined)[] {
  const command = named.get('args') ?? first;
  const shell = named.get('shell');
  return shell && shell.text !== 'false' ? [command] : [shellLine(command?.items ?? [])];
}

function htmlBody({ args, named, method }: CallSite): (Value | undefined)[] {
  const type = (named.get('content_type') ?? named.get('mimetype'))?.text;
  const isHtml = method !== 'HttpResponseRedirect' && (type === undefined || type.includes('html'));
  return isHtml ? [unlessStructured(named.get('content') ?? args[0])] : [];
}

function yamlInputs({ args, named }: CallSite): (Value | undefined)[] {
  return /(Safe|Base)Loader$/.test((named.get('Loader') ?? args[1])?.name ?? '') ? [] : [args[0]];
}
