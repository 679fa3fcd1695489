import { fileCalls } from './file-calls.js';
import type { HostCalls } from './host-call.js';
import { serviceCalls } from './service-calls.js';
import { taskCalls } from './task-calls.js';

/** The methods of the `gezel` object, by the names that `sdk/script/gezel.ts` sends. */
export const hostCalls: HostCalls = { ...fileCalls, ...serviceCalls, ...taskCalls };
