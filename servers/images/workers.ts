import { defineWorker } from '../../sdk/authoring.js';

export const renderWorker = defineWorker<typeof import('./render.worker.js')>({ name: 'render', heapMegabytes: 1024 });
export const inspectWorker = defineWorker<typeof import('./inspect.worker.js')>({ name: 'inspect' });
