import { foldPath } from '../../policy/path-patterns.js';
import { look, read, readState, state, write } from '../../sdk/effects.js';
import { ToolError } from '../../sdk/errors.js';
import type { Area } from '../host/files/area.js';
import type { Wall } from '../host/files/wall.js';
import type { Spills } from '../store/spills.js';
import type { AdmittedCall } from './admission.js';

const effectOf = { look, read, write };

/** Where output that passed the cap is kept, among the artifacts. */
export const spillFolder = 'auto';

export function workspaceArea({ workspace, permit, policy, call }: AdmittedCall): Area {
  const { wall } = workspace;
  return {
    name: 'workspace',
    wall,
    honoursIgnores: true,
    hasPathRules: policy.rules.some((rule) => rule.withholdsPaths),
    require(access, { path, realPath }) {
      permit.use(effectOf[access](path), realPath);
      if (access === 'read') call.paths.add(realPath);
    },
    requireMove(from, to) {
      permit.use(write(from.path), from.realPath);
      permit.use(read(from.path), from.realPath);
      permit.use(write(to.path), to.realPath);
      permit.useMove(from.realPath, to.realPath);
    },
    shows: (access, { path, realPath }) => !wall.isSealed(realPath) && permit.allows(effectOf[access](path), realPath),
    noteSource: (realPath) => call.paths.add(realPath),
  };
}

/** A folder of Gezel's own records. Spilled output in it answers to the rules on the files that it came from. */
export function recordArea(name: string, wall: Wall, { workspace, permit, call }: AdmittedCall, spills: Spills): Area {
  const sourcesOf = (realPath: string): string[] => {
    const folded = foldPath(realPath);
    const isSpill = name === 'artifacts' && folded.startsWith(`${spillFolder}/`);
    return isSpill ? spills.sourcesOf(workspace.project, folded) : [];
  };
  const isShown = (realPath: string): boolean => sourcesOf(realPath).every((source) => permit.allows(read(source)));
  const area: Area = {
    name,
    wall,
    honoursIgnores: false,
    hasPathRules: false,
    require(access, { path, realPath }) {
      permit.use(access === 'write' ? state(name) : readState(name));
      if (access !== 'read') return;
      if (!isShown(realPath))
        throw new ToolError(`${path} holds text from files that the policy now withholds.`, 'denied');
      area.noteSource(realPath);
    },
    requireMove(from, to) {
      area.require('read', from);
      area.require('write', to);
    },
    shows: (access, { realPath }) => access === 'look' || isShown(realPath),
    noteSource(realPath) {
      for (const source of sourcesOf(realPath)) call.paths.add(source);
    },
  };
  return area;
}
