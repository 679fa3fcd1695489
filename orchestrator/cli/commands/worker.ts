import { once } from 'node:events';
import { availableParallelism } from 'node:os';
import { isLoopback } from '../../../policy/addresses.js';
import { hostOf } from '../../../sdk/net.js';
import { count } from '../../../sdk/wording.js';
import { databaseUrlOf } from '../../fleet/engine.js';
import { log } from '../../log.js';
import { type Command, UsageError } from '../command.js';
import { withInterruption } from '../shutdown.js';

export const worker: Command = {
  usage: [
    'worker --hub URL  Take agent runs from the fleet’s queue, and do them on this machine',
    '--concurrency N  How many at once; default: one for each core',
  ],
  // `--slot` is how a worker starts its own processes.
  options: { hub: { type: 'string' }, concurrency: { type: 'string' }, slot: { type: 'string' } },
  maxArguments: 0,
  async run(invocation) {
    const { services } = invocation;
    const hub = hubAddress(invocation.text('hub'));
    databaseUrlOf(services);
    const slot = invocation.text('slot');
    if (slot !== undefined) {
      const orphaned = once(process, 'disconnect');
      const serving = import('../../fleet/worker/slot.js').then(({ serveSlot }) => serveSlot(services, hub, slot));
      await Promise.race([orphaned, serving.then(() => process.send?.('ready')).then(() => orphaned)]);
      return undefined;
    }

    const concurrency = invocation.integer('concurrency', 1, 256) ?? availableParallelism();
    const onReady = (): void => log(`Working for ${hub.origin}, on ${count(concurrency, 'run')} at a time.`);
    const { superviseSlots } = await import('../../fleet/worker/supervisor.js');
    await withInterruption((signal) => superviseSlots(services, { hub, concurrency, signal, onReady }));
    return undefined;
  },
};

function hubAddress(text: string | undefined): URL {
  if (!text || !/^https?:\/\//.test(text) || !URL.canParse(text))
    throw new UsageError('--hub takes the address that the hub printed, such as https://hub.example:4747.');
  const url = new URL(text);
  if (url.protocol === 'http:' && !isLoopback(hostOf(url)))
    throw new UsageError('A hub on another machine is reached only over https://.');
  return url;
}
