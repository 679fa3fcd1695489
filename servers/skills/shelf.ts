import { type Context, type Files, messageOf } from '../../sdk/authoring.js';
import { findSkillFiles, readSkill, type Skill } from '../common/skills/skill-files.js';
import { playbooks } from './playbooks.js';

export interface ShelvedSkill extends Pick<Skill, 'name' | 'description' | 'body' | 'folder'> {
  /** For the reader: a path, or `built-in`. */
  readonly origin: string;
  readonly files?: Files;
}

/** The workspace's skills hide the home's of the same name, and those the built-in ones. */
export async function shelvedSkills(context: Context): Promise<{ skills: ShelvedSkill[]; problems: string[] }> {
  const places = [
    { files: context.fs, folders: undefined, label: '' },
    { files: context.folders.ofHome('skills'), folders: ['.'], label: "the home's skills/" },
  ];
  const found: ShelvedSkill[] = [];
  const problems: string[] = [];
  for (const { files, folders, label } of places) {
    for (const path of await findSkillFiles(files, folders)) {
      try {
        found.push({ ...(await readSkill(files, path)), files, origin: label + path });
      } catch (error) {
        problems.push(`Skipped ${label}${messageOf(error)}`);
      }
    }
  }
  const all = [...found, ...playbooks.map((playbook) => ({ ...playbook, origin: 'built-in' }))];
  return { skills: all.filter((skill) => skillNamed(all, skill.name) === skill), problems };
}

export function skillNamed(skills: readonly ShelvedSkill[], name: string): ShelvedSkill | undefined {
  const fold = (text: string): string => text.normalize('NFC').trim().toLowerCase().replace(/^\//, '');
  return skills.find((skill) => fold(skill.name) === fold(name));
}
