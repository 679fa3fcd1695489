import type { ProjectInfo } from '../../sdk/authoring.js';
import type { Gezel } from '../common/crew/crew.js';

export function describeGezel({ id, name, role, provider, model, toolsets, description }: Gezel): string {
  const details = [
    `role ${role}`,
    provider && `provider ${provider}`,
    model && `model ${model}`,
    toolsets && `toolsets ${toolsets.join(' ')}`,
  ];
  return `${id}: ${name} (${details.filter(Boolean).join(', ')})${description ? `. ${description}` : ''}`;
}

export function describeNewProject({ id, name, workspace }: ProjectInfo): string {
  return `Started the project ${id} (${name}). Its workspace is ${workspace}`;
}

/** Leaves out the lines that are empty or false. */
export function lines(...all: readonly (string | false | undefined)[]): string {
  return all.filter(Boolean).join('\n');
}
