import type { Context } from '../../sdk/context.js';
import type { AdmittedCall } from '../pipeline/admission.js';
import type { Services } from '../pipeline/services.js';

/** The tool call on whose behalf code runs. */
export interface ScriptingCall {
  readonly services: Services;
  readonly admitted: AdmittedCall;
  readonly context: Context;
}
