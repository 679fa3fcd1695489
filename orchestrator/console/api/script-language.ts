import { join } from 'node:path';
import { defineWorker, type Workers } from '../../../sdk/workers.js';
import type * as Methods from '../../../servers/execution/script-language.worker.js';
import { workersFor } from '../../host/workers/call-workers.js';
import { sdkPaths } from '../../scripts/authoring/editor-types.js';
import { toolDeclarations } from '../../scripts/authoring/tool-types.js';
import { sdkFolder } from '../../scripts/source/shipped.js';
import type { Desk } from '../desk.js';
import type { Completion, TypeProblem } from '../replies.js';

const worker = defineWorker<typeof Methods>({ name: 'script-language', idleMs: 5 * 60_000 });
/** In the background, because cancelling a job for a newer keystroke would end the process. */
const options = { background: true, timeoutMs: 30_000 };

/** TypeScript's own view of a script, against the types of the SDK that will run it. */
export class ScriptLanguage {
  private readonly workers: Workers;
  private readonly sdk: Methods.SdkTypes;

  constructor({ services, signal }: Desk) {
    this.workers = workersFor(services.workers(), { signal, progress: undefined });
    this.sdk = {
      folder: join(sdkFolder(services.installation), 'types'),
      paths: sdkPaths('sdk'),
      tools: toolDeclarations(services.catalog.manifest.tools, './index.js'),
    };
  }

  completions(source: string, offset: number): Promise<Completion[]> {
    return this.workers.run(worker, 'complete', { sdk: this.sdk, source, offset }, options);
  }

  problems(source: string): Promise<TypeProblem[]> {
    return this.workers.run(worker, 'findProblems', { sdk: this.sdk, source }, options);
  }
}
