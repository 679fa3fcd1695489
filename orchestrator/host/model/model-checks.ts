import * as z from 'zod';
import { messageOf } from '../../../sdk/errors.js';
import type { ModelPurpose } from '../../../sdk/model.js';
import { didYouMean } from '../../../sdk/wording.js';
import { harnessModel, requireInstalled } from '../../agent/harness/harness-choice.js';
import type { Finding } from '../../cli/doctor-checks.js';
import type { Services } from '../../pipeline/services.js';
import { toResponse } from '../net/configured-request.js';
import { effectOf, embeddingModel, modelNameFor, type ServedModel, servedModel } from './model-choice.js';
import { onnxFilesOf } from './onnx-folder.js';
import { requestFrom } from './provider-clients.js';
import { fixFor } from './provider-errors.js';

const purposes: readonly ModelPurpose[] = ['default', 'vision', 'embedding'];
const modelList = z.object({ data: z.array(z.object({ id: z.string() })) });

/** For `gezel doctor`. It asks each provider for its list of models, which costs nothing and sends no text. */
export async function checkModels(services: Services): Promise<Finding[]> {
  const findings = await Promise.all(purposes.map((purpose) => checkPurpose(services, purpose)));
  const found = findings.filter((finding) => finding !== undefined);
  return found.length > 0 ? found : [{ status: 'ok', detail: 'none is set; search is lexical' }];
}

async function checkPurpose(services: Services, purpose: ModelPurpose): Promise<Finding | undefined> {
  const { configuration, home, installation } = services;
  const name = modelNameFor(purpose, configuration);
  if (name === undefined) return undefined;
  try {
    const engine = purpose === 'default' && harnessModel(name, configuration);
    if (engine)
      return { status: 'ok', detail: `${purpose}: ${name}, through ${await requireInstalled(engine.harness)}` };
    const model =
      purpose === 'embedding' ? embeddingModel(name, configuration, home.path) : servedModel(name, configuration);
    const { status, detail }: Finding =
      'folder' in model
        ? { status: 'ok', detail: onnxFilesOf(model, installation).modelFile }
        : await askProvider(model);
    return { status, detail: `${purpose}: ${detail}` };
  } catch (error) {
    return { status: 'problem', detail: `${purpose}: ${messageOf(error)}` };
  }
}

async function askProvider(model: ServedModel): Promise<Finding> {
  const { type, baseUrl, apiKey, headers } = model.provider;
  const isAnthropic = type === 'anthropic';
  const credentials: Record<string, string> = isAnthropic
    ? { 'anthropic-version': '2023-06-01', 'x-api-key': apiKey ?? '' }
    : { ...(apiKey && { authorization: `Bearer ${apiKey}` }) };
  const url = `${baseUrl}/models${isAnthropic ? '?limit=1000' : ''}`;
  const hop = { url: new URL(url), method: 'GET', headers: { ...credentials, ...headers } };
  const response = toResponse(await requestFrom(model.provider, hop, AbortSignal.timeout(5000)));
  const list = modelList.safeParse(await response.json().catch(() => undefined));
  if (!response.ok || !list.success) {
    // Some servers that work have no list.
    const status = response.status === 404 ? 'note' : 'problem';
    return { status, detail: `${url} answers HTTP ${response.status}. ${fixFor(response.status, model)}` };
  }
  const ids = list.data.data.map(({ id }) => id);
  if (ids.includes(model.id) || ids.includes(`${model.id}:latest`))
    return { status: 'ok', detail: `${model.name}, ${effectOf(model).trusted ? 'on this machine' : `at ${baseUrl}`}` };
  const fix = didYouMean(model.id, ids) || ' Pull that model, or name another in settings.json.';
  return { status: 'note', detail: `${baseUrl} answers, but does not list ${model.id}.${fix}` };
}
