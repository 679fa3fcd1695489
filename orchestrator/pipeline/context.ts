import type { Context, History, Jobs, Tools } from '../../sdk/context.js';
import type { Files } from '../../sdk/files.js';
import type { Area } from '../host/files/area.js';
import type { ChangeSink } from '../host/files/change-sinks.js';
import { GuardedFiles } from '../host/files/guarded-files.js';
import type { AdmittedCall } from './admission.js';
import { recordArea, workspaceArea } from './areas.js';
import { searchHistory } from './history-search.js';
import { cancelJob, waitForJob } from './job-following.js';
import { outputCharsFor } from './output-cap.js';
import type { Services } from './services.js';
import { searchTools } from './tool-search.js';

/** The `ctx` of one call. Every member is bound to that call's caller and permit. */
export class CallContext implements Context {
  constructor(
    private readonly services: Services,
    private readonly admitted: AdmittedCall,
    private readonly sink: ChangeSink,
  ) {}

  get fs(): Files {
    return this.filesIn(workspaceArea(this.admitted));
  }

  get artifacts(): Files {
    return this.filesIn(recordArea('artifacts', this.admitted, this.services.store().spills));
  }

  get history(): History {
    return { search: async (query) => searchHistory(this.services, this.admitted, query) };
  }

  get tools(): Tools {
    return { search: async (query, limit) => searchTools(this.services.catalog, this.admitted, query, limit) };
  }

  get jobs(): Jobs {
    return {
      wait: (id, timeoutMs) => waitForJob(this.services, this.admitted, id, timeoutMs),
      cancel: (id) => cancelJob(this.services, this.admitted, id),
    };
  }

  get outputChars(): number {
    return outputCharsFor(this.admitted.caller, this.admitted.settings);
  }

  get signal(): AbortSignal {
    return this.admitted.call.signal;
  }

  get progress(): Context['progress'] {
    return (message, done, total) => this.admitted.call.onProgress?.({ message, done, total });
  }

  private filesIn(area: Area): Files {
    return new GuardedFiles(area, this.services.store(), this.sink, this.admitted.call);
  }
}
