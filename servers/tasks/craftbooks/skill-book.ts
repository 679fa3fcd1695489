import { fenceAt } from '../../common/craftbooks/markdown-sections.js';
import type { Craftbook, WrittenStep } from '../../common/craftbooks/schema.js';
import { slugOf } from '../../common/craftbooks/steps.js';
import { mostScripts, toCraftbook } from '../../common/craftbooks/validate.js';
import type { Skill } from '../../common/skills/skill-files.js';
import { scriptForShell } from './shell-blocks.js';

const stepHeading = /^##[ \t]+((?:phase|step)[ \t]+\d+(?:\.\d+)*[a-z]?\b|\d+\.(?!\d))[\s:.)\u2013\u2014-]*(.*)$/i;

interface Part {
  readonly name: string;
  readonly lines: string[];
  readonly shellBlocks: string[];
}

/** Numbered headings become steps, if there are two or more. Otherwise the whole skill is one step. */
export function bookOfSkill(skill: Skill): Craftbook {
  const [lead, ...numbered] = partsOf(skill, true);
  const [first, ...others] = numbered.length >= 2 ? numbered : [];
  const parts = lead && first ? [joined(lead, first), ...others] : partsOf(skill, false);
  const scripts = new Map<string, string>();
  const steps = parts.map(({ name, lines, shellBlocks }, index): WrittenStep => {
    const onEnter = shellBlocks.flatMap((block) => {
      const scriptName = `shell-${scripts.size + 1}`;
      const source = scripts.size < mostScripts ? scriptForShell(scriptName, block) : undefined;
      if (source) scripts.set(scriptName, source);
      return source ? [{ name: scriptName, scope: 'craftbook' as const }] : [];
    });
    const prompt = [
      lines.join('\n').trim(),
      onEnter.length > 0 && 'The simple commands above ran as this step began. read_task_notes has their output.',
      index === 0 && skill.folder && `Files that this skill mentions may be in ${skill.folder}/.`,
    ];
    return {
      name,
      prompt: prompt.filter(Boolean).join('\n\n'),
      ...(onEnter.length > 0 && { onEnter }),
      ...(index === parts.length - 1 && { terminal: true }),
    };
  });
  return toCraftbook({
    id: slugOf(skill.name, 'skill'),
    name: skill.name,
    description: skill.description,
    ...(skill.triggers.length > 0 && { triggers: skill.triggers }),
    steps,
    ...(scripts.size > 0 && { scripts: Object.fromEntries(scripts) }),
  });
}

/** The words in which a skill tells the agent who to be, if it does. */
export function personaOf({ fields, body }: Skill): string | undefined {
  if (typeof fields.persona === 'string') return fields.persona;
  return body.match(/^[ \t>*]*((?:You are|You're|Act as) (?:now )?(?:an?|the) .*)/im)?.[1];
}

/** The first part is what stands before any numbered heading. */
function partsOf({ name, body }: Skill, splits: boolean): Part[] {
  const lines = body.split(/\r\n?|\n/);
  let part: Part = { name, lines: [], shellBlocks: [] };
  const parts = [part];
  for (let index = 0; index < lines.length; index++) {
    const block = fenceAt(lines, index);
    const [, number, title] = (splits && lines[index]?.match(stepHeading)) || [];
    if (number) {
      part = { name: title?.trim() || number, lines: [], shellBlocks: [] };
      parts.push(part);
      continue;
    }
    for (const line of lines.slice(index, (block?.end ?? index) + 1)) part.lines.push(line);
    if (block && /^(ba|z)?sh$|^shell$/.test(block.language)) part.shellBlocks.push(block.content);
    index = block?.end ?? index;
  }
  return parts;
}

function joined(lead: Part, { name, lines, shellBlocks }: Part): Part {
  return { name, lines: [...lead.lines, ...lines], shellBlocks: [...lead.shellBlocks, ...shellBlocks] };
}
