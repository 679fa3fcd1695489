/** The process that runs an SDK script in Node. */
import { join } from 'node:path';
import { lazy } from '../../../servers/common/lazy.js';
import { Bridge } from './bridge.js';
import { Channel } from './channel.js';
import { type Found, importNatively, ModuleGraph } from './module-graph.js';
import { neverSettles } from './protocol.js';
import { clearSurroundings, confineBuiltins } from './surroundings.js';

const channel = new Channel();
const { entry, modules, input, packages, isWalled } = channel.readJob();
const scratch = process.cwd();
const confine = lazy(() => confineBuiltins(scratch));
const bridge: Bridge = new Bridge(input, (line) => {
  channel.send(line);
  channel.listen(
    () => bridge.isWaiting,
    (reply) => bridge.receive(reply),
  );
});

function supplied(id: string): Found {
  return { id, code: modules[id]?.code ?? '' };
}

function find(specifier: string, importer: string): Found | Promise<Found> {
  const links = modules[importer]?.links ?? {};
  if (Object.hasOwn(links, specifier)) return supplied(links[specifier] ?? '');
  confine();
  return importNatively(specifier, [join(packages ?? scratch, 'script.js')]);
}

/** Gezel ends the process when it hears of a failure. */
function fail(error: unknown): void {
  bridge.fail(error);
  process.exit(1);
}

clearSurroundings();
if (!isWalled) confine();
bridge.install();
process.on('uncaughtException', fail).on('unhandledRejection', fail);
const stalled = (): void => fail(neverSettles);
process.once('beforeExit', stalled);
new ModuleGraph(find).run(supplied(entry)).then(() => process.off('beforeExit', stalled), fail);
