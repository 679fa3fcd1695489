import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import * as z from 'zod';
import { type Context, messageOf, ToolError } from '../../sdk/authoring.js';
import { type Dialect, ModelServer, upload } from '../common/media/model-server.js';
import type { ServerAddress } from '../common/media/server-settings.js';
import type { Picture } from '../common/pictures/pictures.js';
import { explainRejection, explainRun, statusMessages } from './comfy-failures.js';
import type { Graph } from './workflow.js';

const longestPollMs = 2000;
/** ComfyUI can stop answering while it loads a model. */
const maxFailedPolls = 5;
const transferMs = 5 * 60_000;

const dialect: Dialect = { notFoundFix: "ComfyUI's address has no path.", explain: explainRejection };

const savedFile = z.object({
  filename: z.string(),
  subfolder: z.string().default(''),
  type: z.string().default('output'),
});
/** An entry starts with its turn and its id. */
const queued = z.array(z.tuple([z.number(), z.string()], z.unknown()));
const queue = z.object({ queue_running: queued, queue_pending: queued });
const finished = z.object({
  outputs: z.record(z.string(), z.record(z.string(), z.unknown())),
  status: z.object({ status_str: z.string(), messages: statusMessages }).nullish(),
});

type Finished = z.output<typeof finished>;

export interface Video {
  readonly bytes: Buffer;
  readonly container: 'mp4' | 'webm';
}

export class ComfyUi {
  private readonly server: ModelServer;

  constructor(
    private readonly context: Context,
    address: ServerAddress,
  ) {
    this.server = new ModelServer(context, address, dialect);
  }

  /** Returns the name by which a graph loads it. */
  async uploadImage({ data, mediaType }: Picture): Promise<string> {
    const form = new FormData();
    form.set('image', upload(data, `gezel-${randomUUID()}.png`, mediaType));
    const answer = z.object({ name: z.string(), subfolder: z.string().default('') });
    const { name, subfolder } = await this.server.json('/upload/image', answer, { form, timeoutMs: transferMs });
    return subfolder ? `${subfolder}/${name}` : name;
  }

  /** Queues a graph and waits for its video. If the wait ends early, the graph is withdrawn. */
  async run(graph: Graph, timeoutMinutes: number): Promise<Video> {
    // The id is needed even after a cancellation, to withdraw the graph.
    const request = { json: { prompt: graph }, outlivesCall: true };
    this.context.signal.throwIfAborted();
    const { prompt_id: id } = await this.server.json('/prompt', z.object({ prompt_id: z.string() }), request);
    const result = await this.waitFor(id, timeoutMinutes).catch(async (error) => {
      await this.withdraw(id).catch(() => {});
      throw error;
    });
    if (result.status?.status_str === 'error') throw new ToolError(explainRun(result.status.messages));
    return this.download(result);
  }

  private async waitFor(id: string, timeoutMinutes: number): Promise<Finished> {
    const { signal } = this.context;
    const started = Date.now();
    let failedPolls = 0;
    for (
      let waitMs = 50;
      Date.now() - started < timeoutMinutes * 60_000;
      waitMs = Math.min(waitMs * 2, longestPollMs)
    ) {
      await sleep(waitMs, undefined, { signal });
      const state = await this.stateOf(id).then(
        (found) => {
          failedPolls = 0;
          return found;
        },
        (error) => (++failedPolls < maxFailedPolls ? 'Waiting for ComfyUI to answer' : Promise.reject(error)),
      );
      if (!state) throw new ToolError('ComfyUI no longer has the clip: it was restarted, or its queue was cleared.');
      if (typeof state !== 'string') return state;
      const seconds = (Date.now() - started) / 1000;
      this.context.progress(`${state} (${Math.round(seconds)} s)`, seconds);
    }
    throw new ToolError(`The clip was not done within videos.timeoutMinutes (${timeoutMinutes}), and was withdrawn.`);
  }

  /** The result, or words for its progress. The queue is read first: a graph leaves it and enters the history at once. */
  private async stateOf(id: string): Promise<Finished | string | undefined> {
    const { queue_running: running, queue_pending: pending } = await this.server.json('/queue', queue);
    if (running.some(([, other]) => other === id)) return 'Generating';
    const turn = pending.find(([, other]) => other === id)?.[0];
    if (turn !== undefined) return `Queued behind ${running.length + pending.filter(([other]) => other < turn).length}`;
    return (await this.server.json(`/history/${encodeURIComponent(id)}`, z.record(z.string(), finished)))[id];
  }

  /** Older servers interrupt whatever runs, whichever id is named, so that is checked first. */
  private async withdraw(id: string): Promise<void> {
    const limits = { outlivesCall: true, timeoutMs: 5000 };
    await this.server.bytes('/queue', { ...limits, json: { delete: [id] } });
    const { queue_running: running } = await this.server.json('/queue', queue, limits);
    if (running.some(([, other]) => other === id))
      await this.server.bytes('/interrupt', { ...limits, json: { prompt_id: id } });
  }

  private async download({ outputs }: Finished): Promise<Video> {
    // Nodes list their files under `images`, `gifs` or `videos`.
    const videos = Object.values(outputs)
      .flatMap((output) => Object.values(output).flat())
      .flatMap((entry) => savedFile.safeParse(entry).data ?? [])
      .filter(({ filename }) => /\.(mp4|webm)$/i.test(filename));
    const file = videos.find(({ type }) => type === 'output') ?? videos[0];
    if (!file)
      throw new ToolError('ComfyUI finished without an MP4 or WebM file. A workflow needs a node such as SaveVideo.');
    const lost = (cause: string): ToolError =>
      new ToolError(`ComfyUI has the clip as ${file.filename}, but it was not fetched. ${cause}`);
    const bytes = await this.server
      .bytes(`/view?${new URLSearchParams(file)}`, { timeoutMs: transferMs })
      .catch((error) => Promise.reject(lost(messageOf(error))));
    if (bytes.toString('latin1', 4, 8) === 'ftyp') return { bytes, container: 'mp4' };
    if (bytes.toString('hex', 0, 4) === '1a45dfa3') return { bytes, container: 'webm' };
    throw lost('The server sent something that is no video.');
  }
}
