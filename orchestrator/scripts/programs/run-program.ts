import { mkdirSync, readFileSync } from 'node:fs';
import { dirname, join, relative } from 'node:path';
import type { Confinement } from '../../../policy/sandbox-profiles.js';
import { type Effect, ifAllowed, read, write } from '../../../sdk/effects.js';
import { ToolError } from '../../../sdk/errors.js';
import type { RunOptions, RunResult } from '../../../sdk/exec.js';
import { maxFileBytes } from '../../../sdk/files.js';
import type { Program, ProgramResult } from '../../../sdk/scripts.js';
import { formatBytes } from '../../../sdk/wording.js';
import { runToEnd } from '../../host/exec/run-to-end.js';
import { lstatIfPresent } from '../../host/files/system-errors.js';
import { findGuardedPaths, type GuardedPaths } from '../../host/sandbox/guarded-paths.js';
import { type OsWall, probedWall } from '../../host/sandbox/os-wall.js';
import { workspaceArea } from '../../pipeline/areas.js';
import type { ProgramJob } from '../guest/protocol.js';
import { outOfMemoryAdvice, packagesOf, sandboxedNode } from '../node-launch.js';
import { withScratchFolder } from '../scratch-folder.js';
import type { ScriptingCall } from '../scripting-call.js';
import scriptsSettings from '../scripts.settings.js';
import { applyChanges } from './apply-changes.js';
import { canStage, overlayIn, stagedChanges } from './overlay.js';
import { withoutOwnFrames } from './stack-text.js';

/** How errors name code that is not in a file. Its relative imports start at the workspace root. */
const unsavedName = 'unsaved-script.ts';

const foreignOwnerHint =
  'Writes cannot be staged in files and folders of another owner or group. The user can set scripts.stageWrites to false.';

export async function effectsOfWriting(scripting: ScriptingCall): Promise<Effect[]> {
  return (await isStaged(scripting, await requireWall())) ? [] : [ifAllowed(write('.'))];
}

export async function runProgram(
  scripting: ScriptingCall,
  program: Program,
  options: RunOptions = {},
): Promise<ProgramResult> {
  const { permit } = scripting.admitted;
  permit.use({ kind: 'script' });
  permit.use(read('.'));
  const wall = await requireWall();
  return withScratchFolder(async (scratch) => {
    const run = new ProgramRun(scripting, wall, program, options, scratch);
    if (program.readOnly) return run.readOnly([]);
    if (await isStaged(scripting, wall)) return run.staged();
    return permit.allows(write('.'))
      ? run.direct()
      : run.readOnly(['The policy denies writing, so the workspace was read-only.']);
  });
}

async function requireWall(): Promise<OsWall> {
  const wall = await probedWall();
  if (wall.kind !== 'none') return wall;
  throw new ToolError(
    `Plain Node code runs only inside an OS sandbox, and there is none here. ${wall.advice} A script that imports only the SDK still runs, with run_installed_script.`,
  );
}

async function isStaged({ context, admitted }: ScriptingCall, wall: OsWall): Promise<boolean> {
  return context.settings.section(scriptsSettings).stageWrites && canStage(wall, admitted.workspace.root);
}

/** One run of a program, in any of the three ways in which it can have the workspace. */
class ProgramRun {
  private readonly root: string;
  private readonly startedAt = Date.now() + 1;

  constructor(
    private readonly scripting: ScriptingCall,
    private readonly wall: OsWall,
    private readonly program: Program,
    private readonly options: RunOptions,
    private readonly scratch: string,
  ) {
    this.root = scripting.admitted.workspace.root;
  }

  async readOnly(notes: string[]): Promise<ProgramResult> {
    const { hidden } = await this.guardedPaths();
    return withNotes(await this.execute({ readable: [this.root], writable: [], hidden }), notes);
  }

  async staged(): Promise<ProgramResult> {
    const overlay = overlayIn(this.scratch, this.root);
    const { hidden } = await this.guardedPaths();
    const result = await this.execute({ readable: [], writable: [], hidden, overlay });
    if (!succeeded(result)) {
      const hint = result.stderr.includes('EOVERFLOW') ? foreignOwnerHint : undefined;
      return withNotes(result, ['Whatever it wrote was dropped.', hint]);
    }
    await this.checkProduct(overlay.upper, 'Nothing was kept.');
    const changes = await stagedChanges(this.wall, overlay);
    return withNotes(result, [await applyChanges(this.scripting, overlay, changes, this.startedAt)]);
  }

  async direct(): Promise<ProgramResult> {
    const { permit, call } = this.scripting.admitted;
    const mayWrite = (path: string): boolean => permit.allows(write(path));
    permit.use(write('.'));
    call.irreversible = true;
    const before = await this.guardedPaths(mayWrite);
    const productBefore = this.productStamp();
    const result = await this.execute({ readable: before.readOnly, writable: [this.root], hidden: before.hidden });

    const created = (await this.guardedPaths(mayWrite)).readOnly.filter((path) => !before.readOnly.includes(path));
    const names = created.map((path) => relative(this.root, path)).join(', ');
    const notes = [
      'There is no undo for what it wrote: this system cannot stage writes.',
      names && `WARNING: it created ${names}, which needs the user's approval. Tell the user to review or remove that.`,
    ];
    if (succeeded(result)) await this.checkProduct(this.root, notes.join(' ').trim(), productBefore);
    return withNotes(result, notes);
  }

  private async execute(access: Omit<Confinement, 'cwd'>): Promise<ProgramResult> {
    const { services, admitted, context } = this.scripting;
    const { memoryMegabytes } = context.settings.section(scriptsSettings);
    const packages = packagesOf(admitted.workspace);
    const scratch = join(this.scratch, 'tmp');
    mkdirSync(scratch);
    const confinement: Confinement = {
      ...access,
      cwd: this.root,
      env: packages ? { NODE_PATH: join(packages, 'node_modules') } : {},
      readable: [...access.readable, ...(packages ? [packages] : [])],
      writable: [...access.writable, scratch],
    };
    const product = this.productPath();
    const job: ProgramJob = {
      ...(await this.code()),
      args: this.program.args ?? [],
      scratch,
      packages,
      makeFolder: product && dirname(join(this.root, product)),
    };
    const launch = sandboxedNode(services.installation, 'node-program', this.wall, confinement, memoryMegabytes);
    const options = { ...this.options, input: JSON.stringify(job) };
    const result = await runToEnd(launch, options, admitted.call.signal);
    const advice = succeeded(result) ? undefined : outOfMemoryAdvice(result.stderr, memoryMegabytes);
    return { ...result, stderr: withoutOwnFrames(result.stderr, this.root), notes: advice ? [advice] : [] };
  }

  private async code(): Promise<Pick<ProgramJob, 'path' | 'source'>> {
    const { code } = this.program;
    if ('source' in code) return { path: join(this.root, unsavedName), source: code.source };
    const { fs } = this.scripting.context;
    // Reading it first gives the usual errors for a folder or a misspelt name.
    await fs.read(code.path);
    return { path: fs.locate(code.path).absolute };
  }

  private guardedPaths(mayWrite?: (realPath: string) => boolean): Promise<GuardedPaths> {
    const { admitted } = this.scripting;
    return findGuardedPaths(workspaceArea(admitted), admitted.call.signal, mayWrite);
  }

  private productPath(): string | undefined {
    const { product } = this.program;
    return product && this.scripting.admitted.workspace.wall.locate(product.path).realPath;
  }

  private productStamp(): number | undefined {
    return lstatIfPresent(join(this.root, this.productPath() ?? '.'))?.mtimeMs;
  }

  /** `folder` is where the program's writes went. */
  private async checkProduct(folder: string, fate: string, stampBefore?: number): Promise<void> {
    const { product } = this.program;
    if (!product) return;
    const path = join(folder, this.productPath() ?? '');
    const stats = lstatIfPresent(path);
    try {
      if (!stats?.isFile() || stats.mtimeMs === stampBefore)
        throw new ToolError(`The script ran, but did not write ${product.path}. Write it with node:fs.`);
      if (stats.size > maxFileBytes)
        throw new ToolError(`${product.path} is larger than ${formatBytes(maxFileBytes)}.`);
      await product.check(readFileSync(path));
    } catch (error) {
      throw error instanceof ToolError ? new ToolError(`${error.message} ${fate}`) : error;
    }
  }
}

function succeeded({ status, stoppedAt }: RunResult): boolean {
  return status === 0 && !stoppedAt;
}

function withNotes(result: ProgramResult, notes: readonly (string | undefined)[]): ProgramResult {
  return { ...result, notes: [...result.notes, ...notes.flatMap((note) => note || [])] };
}
