import { posix } from 'node:path';
import type { Node } from '@babel/types';
import { hostCalls } from '../calls/every-call.js';
import type { Script } from '../source/script.js';
import { nodesOf, placeOf } from '../source/syntax-tree.js';

/** What shows without running a script: calls that its capabilities do not cover, and things that are merely unwise. */
export function lint({ meta, files, foreignImports }: Script): { errors: string[]; warnings: string[] } {
  const errors = files.flatMap((parsed) =>
    [...nodesOf(parsed.program)].flatMap((node) => {
      const method =
        node.type === 'CallExpression' ? dottedName(node.callee).match(/^gezel\.(\w+\.\w+)$/)?.[1] : undefined;
      const undeclared = hostCalls[method ?? '']?.requires.filter((capability) => !meta.requires?.includes(capability));
      return (undeclared ?? []).map(
        (capability) =>
          `${placeOf(parsed, node)}: gezel.${method} needs the capability ${capability}. Add it to meta.requires.`,
      );
    }),
  );
  const warnings = foreignImports.map(
    ({ place, specifier }) => `${place}: With ${specifier}, the script runs only where there is an OS sandbox.`,
  );
  const { base, name } = posix.parse(files[0]?.file ?? meta.name);
  if (name !== meta.name)
    warnings.push(`${base}: meta.name is ${meta.name}, but the script runs as ${name}. Make them the same.`);
  return { errors, warnings };
}

function dottedName(node: Node, depth = 0): string {
  if (node.type === 'Identifier') return node.name;
  if (node.type !== 'MemberExpression' || node.computed || depth > 2) return '';
  return `${dottedName(node.object, depth + 1)}.${dottedName(node.property)}`;
}
