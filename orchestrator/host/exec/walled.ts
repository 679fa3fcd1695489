import { existsSync, realpathSync } from 'node:fs';
import { read } from '../../../sdk/effects.js';
import { ToolError } from '../../../sdk/errors.js';
import type { RunOptions, RunResult, WalledProgram } from '../../../sdk/exec.js';
import { lazy } from '../../../servers/common/lazy.js';
import type { AdmittedCall } from '../../pipeline/admission.js';
import { workspaceArea } from '../../pipeline/areas.js';
import { findGuardedPaths } from '../sandbox/guarded-paths.js';
import { withLimits } from '../sandbox/limits.js';
import { probeWall } from '../sandbox/os-wall.js';
import { runToEnd } from './run-to-end.js';

const probed = lazy(probeWall);

export async function whyNoWall(): Promise<string | undefined> {
  const wall = await probed();
  return wall.kind === 'none' ? wall.advice : undefined;
}

export async function runWalled(
  admitted: AdmittedCall,
  walled: WalledProgram,
  options?: RunOptions,
): Promise<RunResult> {
  const { permit, workspace, call } = admitted;
  permit.use({ kind: 'script' });
  permit.use(read('.'));
  const wall = await probed();
  if (wall.kind === 'none') throw new ToolError(`There is no sandbox here. ${wall.advice}`);

  const { hidden } = await findGuardedPaths(workspaceArea(admitted), call.signal);
  const ownFiles = walled.readable.filter((path) => existsSync(path)).map((path) => realpathSync.native(path));
  const readable = [...new Set([...ownFiles, workspace.root])];
  const confined = wall.confine(walled, { cwd: workspace.root, env: walled.env, readable, writable: [], hidden });
  const { program, args, env = {} } = withLimits(confined, walled.memoryMegabytes);
  return runToEnd({ program, args, env, cwd: workspace.root }, options, call.signal);
}
