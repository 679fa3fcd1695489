import type { WorkerJob } from '../../../sdk/workers.js';
import type { ConvertedDocument } from './document.js';
import { convertFile, type FileRequest } from './worker/convert-file.js';

export function convert(request: FileRequest, job: WorkerJob): Promise<ConvertedDocument> {
  return convertFile(request, job);
}
