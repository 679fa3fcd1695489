import { join } from 'node:path';
import { isStricter, type Level } from '../../policy/levels.js';
import { compileRules, type Policy, policyFileSchema, type Rule } from '../../policy/rules.js';
import { messageOf, ToolError } from '../../sdk/errors.js';
import { ConfigFile } from './config-file.js';
import { type Home, realUserHome } from './home.js';
import { parseJsonc } from './jsonc.js';

type CompiledFile = ConfigFile<{ level?: Level; rules: Rule[] }>;

/** The user's `policy.json`, tightened by each workspace's own. */
export class PolicyFiles {
  private readonly byWorkspace = new Map<string, { user: CompiledFile; project: CompiledFile }>();
  private readonly imposed = new Map<string, Policy>();

  constructor(private readonly home: Home) {}

  /** Throws while either file is broken: a guard that cannot be read refuses everything. */
  current(workspaceRoot: string): Policy {
    const imposed = this.imposed.get(workspaceRoot);
    if (imposed) return imposed;
    const files = this.byWorkspace.get(workspaceRoot) ?? this.open(workspaceRoot);
    try {
      const { level = 'standard', rules } = files.user.current();
      const project = files.project.current();
      return {
        level,
        projectLevel: project.level && isStricter(project.level, level) ? project.level : undefined,
        rules: [...rules, ...project.rules.filter(({ verdict }) => verdict !== 'allow')],
      };
    } catch (error) {
      throw new ToolError(`${messageOf(error)} Every call is refused until the user fixes this policy file.`, 'denied');
    }
  }

  /** For a worker's checkout, which answers to its hub and not to these files. */
  impose(workspaceRoot: string, policy: Policy): void {
    this.imposed.set(workspaceRoot, policy);
  }

  private open(workspaceRoot: string): { user: CompiledFile; project: CompiledFile } {
    const compiled = (path: string, label: string): CompiledFile =>
      new ConfigFile(path, (text) => {
        const file = parseJsonc(text, policyFileSchema, path);
        return { level: file.level, rules: compileRules(file, label, workspaceRoot, realUserHome()) };
      });
    const files = {
      user: compiled(this.home.file('policy.json'), 'policy.json'),
      project: compiled(join(workspaceRoot, '.gezel', 'policy.json'), '.gezel/policy.json'),
    };
    this.byWorkspace.set(workspaceRoot, files);
    return files;
  }
}
