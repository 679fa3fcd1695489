import { type Route, type Routing, targetOf } from '../facts.js';
import type { Binding, Observations } from '../flow/interpreter.js';
import { guardsAmong, isGuardName } from './guards.js';

/** Next's routes and its middleware file never name each other, so they meet at a router of this name. */
export const nextRouter = 'Next';

const verb = /^(exports\.)?(GET|POST|PUT|PATCH|DELETE|HEAD|OPTIONS)$/;
const appFile = /(?:^|\/)app\/(.*?)\/?(route|page)\.[jt]sx?$/;
const pagesApiFile = /(?:^|\/)pages\/(api\/.*?)(\/index)?\.[jt]sx?$/;
const middlewareFile = /(^|\/)(middleware|proxy)\.[jt]s$/;

/** In Next a route's path is that of its file. */
export function findNextRoutes(path: string, text: string, seen: Observations): Routing {
  const topLevel = seen.bindings.filter(({ within }) => !within);
  const defaults = topLevel.filter(({ target }) => /^(exports\.default|module\.exports)$/.test(target));
  const route = (method: string, url: string, { value, line }: Binding): Route => ({
    framework: 'Next',
    router: { name: nextRouter },
    method,
    path: url,
    line: value.routine?.line ?? line,
    guards: value.call ? guardsAmong([value]) : [],
    handler: targetOf(value, false),
  });
  const routing: Routing = { routes: [], mounts: [], routers: [] };
  const [, folder, kind] = path.match(appFile) ?? [];
  // Groups such as `(shop)` and slots such as `@modal` are no part of the address.
  const url = `/${(folder?.split('/') ?? []).filter((part) => !/^[(@]/.test(part)).join('/')}`;
  const apiPath = path.match(pagesApiFile)?.[1];
  for (const binding of topLevel) {
    const method = kind === 'route' ? binding.target.match(verb)?.[2] : undefined;
    if (method) routing.routes.push(route(method, url, binding));
    const isAction = binding.value.routine && /^\s*['"]use server['"]/.test(text) && !binding.target.includes('.');
    if (
      isAction &&
      new RegExp(String.raw`export\s[\w\s]{0,20}\b${binding.target.replaceAll('$', '\\$')}\b`).test(text)
    ) {
      routing.routes.push(route('ACTION', binding.target, binding));
    }
  }
  if (kind === 'page') routing.routes.push(...defaults.map((binding) => route('PAGE', url, binding)));
  if (apiPath) routing.routes.push(...defaults.map((binding) => route('ALL', `/${apiPath}`, binding)));
  if (middlewareFile.test(path)) routing.mounts.push(...middlewareMounts(path, text, seen));
  return routing;
}

function middlewareMounts(path: string, text: string, { bindings, imports, calls }: Observations): Routing['mounts'] {
  const isNext = [...imports].some((module) => /next/.test(module));
  const checks = /session|token/i.test(text) || [...imports, ...calls.map(({ spelled }) => spelled)].some(isGuardName);
  if (!isNext || !checks) return [];
  const matcher = bindings.find(({ target }) => target === 'matcher')?.value;
  return (matcher?.items ?? [matcher]).map((pattern) => ({
    router: { name: nextRouter },
    prefix: pattern?.text?.replace(/\/?[:(].*/, '') ?? '',
    line: 1,
    isHook: true,
    guard: path,
  }));
}
