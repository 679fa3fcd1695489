import { dirname } from 'node:path';
import { fileURLToPath } from 'node:url';
import * as vm from 'node:vm';

/** ES module code, or the exports of something that Node has loaded. */
export type Found = { readonly id: string; readonly code: string } | { readonly exports: object };
export type Finder = (specifier: string, importer: string) => Found | Promise<Found>;

/**
 * Runs ES modules from code that we supply. Node 20 has hooks for that only on a worker thread, which the sandbox
 * forbids.
 */
export class ModuleGraph {
  private readonly modules = new Map<string, vm.Module>();
  private linking: Promise<unknown> = Promise.resolve();

  constructor(private readonly find: Finder) {}

  async run(found: Found): Promise<vm.Module> {
    const module = this.moduleOf(found);
    // Two imports at once may share a module, which only one of them can link.
    const linked = this.linking.then(() => (module.status === 'unlinked' ? this.link(module) : undefined));
    this.linking = linked.catch(() => {});
    await linked;
    await module.evaluate();
    return module;
  }

  private link(module: vm.Module): Promise<void> {
    return module.link(async (specifier, { identifier }) => this.moduleOf(await this.find(specifier, identifier)));
  }

  private moduleOf(found: Found): vm.Module {
    if ('exports' in found) return wrap(found.exports);
    const { id, code } = found;
    const isFirst = this.modules.size === 0;
    const module =
      this.modules.get(id) ??
      new vm.SourceTextModule(code, {
        identifier: id,
        initializeImportMeta: (meta) => Object.assign(meta, metaOf(id), { main: isFirst }),
        importModuleDynamically: async (specifier) => this.run(await this.find(specifier, id)),
      });
    this.modules.set(id, module);
    return module;
  }
}

/** Node's own `import()`, from the first of these files that can see the package. */
export async function importNatively(specifier: string, importers: readonly string[]): Promise<Found> {
  for (const filename of importers) {
    const importModuleDynamically = vm.constants.USE_MAIN_CONTEXT_DEFAULT_LOADER;
    const load = new vm.Script('(specifier) => import(specifier)', { filename, importModuleDynamically });
    try {
      return { exports: await load.runInThisContext()(specifier) };
    } catch (error) {
      const { code, message } = Object(error);
      const name = specifier.match(/^(@[^/]+\/)?[^/]+/)?.[0];
      const isAbsent = code === 'ERR_MODULE_NOT_FOUND' && message.includes(`'${name}'`);
      if (!isAbsent && code !== 'ERR_ACCESS_DENIED') throw error;
    }
  }
  throw new Error(`The package ${specifier} is not installed. npm_install adds it for this project's scripts.`);
}

function wrap(exports: object): vm.Module {
  return new vm.SyntheticModule(Object.keys(exports), function () {
    for (const [name, value] of Object.entries(exports)) this.setExport(name, value);
  });
}

function metaOf(url: string): object {
  if (!url.startsWith('file:')) return { url };
  const filename = fileURLToPath(url);
  return { url, filename, dirname: dirname(filename) };
}
