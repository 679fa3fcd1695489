/** Each takes a millisecond or more to load, and a server has no use for it until some tool is called. */
const deferred = /^node:(child_process|crypto|dns\/promises|fs\/promises|https?)$/;

/**
 * The bundle's `require`. For a deferred module it gives an empty object, whose first use loads the module and makes
 * that its prototype. So the source can import such modules in the ordinary way.
 */
export function deferredRequire(id: string): unknown {
  if (!deferred.test(id)) return require(id);
  const loader: ProxyHandler<object> = {
    get: (_target, key, standIn) => Object.setPrototypeOf(standIn, require(id))[key],
  };
  return Object.create(new Proxy({}, loader));
}
