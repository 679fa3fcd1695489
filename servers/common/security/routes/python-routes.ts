import { type Route, type Routing, type Target, targetOf } from '../facts.js';
import type { Observations } from '../flow/interpreter.js';
import { type CallSite, constantOf, gap, type Routine, type Value } from '../flow/values.js';
import { guardsAmong, isGuardName } from './guards.js';

const routeDecorator = /^(route|api_route|get|post|put|patch|delete|head|options|websocket)$/;
const urlPatterns: Target = { name: 'urlpatterns' };

/** Flask, FastAPI and Django. */
export function findPythonRoutes({ routines, calls, bindings, imports }: Observations): Routing {
  const framework = [...imports].some((module) => module.startsWith('fastapi')) ? 'FastAPI' : 'Flask';
  const routing: Routing = { routes: [], mounts: [], routers: [] };
  for (const routine of routines) addDecorated(routing, routine, framework);
  for (const call of calls) {
    addRegistered(routing, call);
    addUrlPattern(routing, call);
  }
  for (const { target, value } of bindings) {
    if (!value.call || !/^(Blueprint|APIRouter|FastAPI)$/.test(value.call.method)) continue;
    const guards = guardsAmong([value.call.named.get('dependencies')]);
    routing.routers.push({ name: target, prefix: prefixOf(value.call) ?? '', guards });
  }
  return routing;
}

/** Django's views are named in another file, so they are known by their first parameter, and by not being called here. */
export function isDjangoView(routine: Routine, { imports, calls }: Observations): boolean {
  const { code } = routine;
  const pattern = code?.parameters[0]?.pattern;
  const takesRequest = pattern?.kind === 'name' && pattern.name === 'request' && !code?.name?.startsWith('_');
  const usesDjango =
    takesRequest && [...imports].some((module) => /^(django\.(http|shortcuts|views)|rest_framework)/.test(module));
  return usesDjango && !calls.some(({ callee }) => callee.routine === routine);
}

function addDecorated({ routes, mounts }: Routing, routine: Routine, framework: string): void {
  const handler = { name: routine.names[0] ?? '', routine: routine.id };
  for (const trait of routine.traits) {
    const { call } = trait;
    const path = (call?.named.get('path') ?? call?.args[0])?.text;
    if (call?.receiver && routeDecorator.test(call.method) && path?.match(/^(\/|$)/)) {
      routes.push({
        ...routeOf(call, path, handler),
        framework,
        guards: guardsAmong([call.named.get('dependencies')]),
      });
    }
    const owner = trait.spelled?.match(/^(\w+)\.(before_request|middleware\(\))$/)?.[1];
    if (!owner) continue;
    const guard = isGuardName(handler.name)
      ? handler.name
      : guardsAmong(routine.traits.filter((other) => other !== trait))[0];
    mounts.push({ router: { name: owner }, prefix: '', line: routine.line, isHook: true, child: handler, guard });
  }
}

function addRegistered({ routes, mounts }: Routing, call: CallSite): void {
  const { method, args, named, line } = call;
  const [first] = args;
  if (!first) return;
  if (method === 'register_blueprint' || method === 'include_router') {
    const prefix = prefixOf(call);
    mounts.push({
      router: routerOf(call),
      prefix: prefix ?? '',
      line,
      child: targetOf(first, true),
      guards: guardsAmong([named.get('dependencies')]),
      replacesPrefix: method === 'register_blueprint' && prefix !== undefined,
    });
  }
  const view = named.get('view_func') ?? named.get('endpoint') ?? args.at(-1);
  if (/^add_(url_rule|api_route)$/.test(method) && first.text !== undefined && view) {
    const framework = method === 'add_url_rule' ? 'Flask' : 'FastAPI';
    routes.push({ ...routeOf(call, first.text, viewOf(view)), framework, guards: [] });
  }
}

function addUrlPattern({ routes, mounts }: Routing, { name, args: [pattern, view], line }: CallSite): void {
  const isViewSet = /^rest_framework\.routers\.\w+\(\)\.register$/.test(name);
  if (!(isViewSet || /^django\.(conf\.)?urls\.(path|re_path|url)$/.test(name)) || !view) return;
  const path = `/${(pattern?.text ?? '…').replace(/^\^|\$$/g, '')}`;
  const included = view.call?.method === 'include' ? view.call.args[0] : undefined;
  if (included) {
    const module = constantOf(included.items?.[0] ?? included);
    if (module) mounts.push({ router: urlPatterns, prefix: path, line, child: { module, name: urlPatterns.name } });
    return;
  }
  const guards = view.name === 'django.contrib.admin.site.urls' ? ['admin.site'] : guardsAmong(view.call ? [view] : []);
  routes.push({ framework: 'Django', router: urlPatterns, method: 'ALL', path, line, guards, handler: viewOf(view) });
}

/** Looks through `login_required(view)` and `View.as_view()`. */
function viewOf(view: Value): Target {
  const inner = view.call?.method === 'as_view' ? view.call.receiver : view.call?.args[0];
  return inner ? viewOf(inner) : targetOf(view, true);
}

function routeOf(call: CallSite, path: string, handler: Target): Omit<Route, 'framework' | 'guards'> {
  const listed = call.named.get('methods')?.items?.map(({ text }) => text ?? '…');
  const method = listed?.join(',') ?? (/route|rule/.test(call.method) ? 'get' : call.method);
  return {
    router: routerOf(call),
    method: method.toUpperCase(),
    path: path.replaceAll(gap, '…'),
    line: call.line,
    handler,
  };
}

function routerOf({ receiver, spelled }: CallSite): Target {
  const isImported = receiver?.module !== undefined && !receiver.call;
  return isImported ? targetOf(receiver, true) : { name: spelled.split('.')[0] ?? '' };
}

function prefixOf({ named }: CallSite): string | undefined {
  const prefix = named.get('url_prefix') ?? named.get('prefix');
  return prefix && (prefix.text ?? `/${gap}`).replaceAll(gap, '…');
}
