import type { Observations } from '../flow/interpreter.js';
import type { Routine, Value } from '../flow/values.js';

// A guard is known by its name alone.
const guardName =
  /auth(?!or(?!i[sz]))|log(ged)?_?in_?required|logged_?in|jwt|passport|clerk|permission|protect|guard|staff_member|user_passes|UserPasses|(require|ensure|verify|check|validate)s?_?(user|admin|roles?|login|session|token|api_?key)|(admin|roles?|token|key)_?(required|only)|current_?(active_)?(super)?user|is_?admin/i;
const inlineGuard =
  /^(auth|getServerSession|getSession|getToken|currentUser|get_current_user|jwtVerify|isAuthenticated|check_?auth\w*|(require|ensure|verify)_?(auth\w*|user|admin|role|login|session|token|jwt\w*))$/i;
const notAGuard = /csrf|rate_?limit|limiter|initialize|passport\.session|router|routes|controller/i;

export function isGuardName(name: string): boolean {
  return guardName.test(name) && !notAGuard.test(name);
}

/** The names of the guards among middleware, decorators or dependencies, looking into lists and `Depends(…)`. */
export function guardsAmong(values: readonly (Value | undefined)[]): string[] {
  return values.flatMap((value) => {
    const name = (value?.spelled || value?.routine?.names[0] || '').replaceAll('()', '');
    if (value?.items) return guardsAmong(value.items);
    if (/(Depends|Security|method_decorator|permission_classes)$/.test(name))
      return guardsAmong(value?.call?.args ?? []);
    // The router in `@auth.route('/login')` is no guard.
    return isGuardName(name) && !/\.(route|get|post|put|patch|delete)$/.test(name) ? [name] : [];
  });
}

/** For each function or class, the guards that it has of its own. */
export function guardsByRoutine({ routines, calls, bindings }: Observations): Map<Routine, string[]> {
  const guards = new Map(
    routines.map((routine) => {
      const types = routine.code?.parameters.flatMap(({ type }) => type?.match(/(?<=Depends\()\w+|^Current\w+/) ?? []);
      const dependencies = routine.fallbacks.filter((fallback) => fallback?.call);
      return [routine, [...guardsAmong([...routine.traits, ...dependencies]), ...(types?.filter(isGuardName) ?? [])]];
    }),
  );
  for (const { name, method, spelled, within } of calls) {
    if (within && (inlineGuard.test(method) || name === 'jsonwebtoken.verify')) guards.get(within)?.push(spelled);
  }
  for (const { target, value, within } of bindings) {
    if (within && target === 'permission_classes') guards.get(within)?.push(...guardsAmong([value]));
    if (value.routine && value.call) guards.get(value.routine)?.push(...guardsAmong([value]));
  }
  return guards;
}
