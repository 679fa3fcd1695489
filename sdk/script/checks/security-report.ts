import { jsonValid } from './files.js';
import { headingsOf } from './markdown.js';
import { loosely } from './patterns.js';
import { type CheckResult, fail, missing, passUnless, some } from './result.js';
import { readIfText, resolveRelative, type WorkspaceLike } from './workspace.js';

export interface SecurityReportOptions {
  /** A JSON list of `{file, line, severity, remediation}`, alone or under `findings`. */
  findings?: string;
  requiredSections?: readonly string[];
  /** How many systemic themes the report has to name, once it has `themeThreshold` findings. */
  minThemes?: number;
  themeThreshold?: number;
}

const usualSections = ['Verdict', 'Systemic Themes', 'Findings', 'Verified Safe', 'Not Statically Verifiable'];
const severities = ['critical', 'high', 'medium', 'low', 'info'];

/** `fabricated` holds the files that findings name and that do not exist. */
export async function securityReport(
  ws: WorkspaceLike,
  file: string,
  options: SecurityReportOptions = {},
): Promise<CheckResult & { findingCount: number; fabricated: string[] }> {
  const { findings: findingsFile = 'security-review/findings.json', requiredSections = usualSections } = options;
  const { minThemes = 2, themeThreshold = 3 } = options;
  const none = { findingCount: 0, fabricated: [] };
  const [report, json] = [await ws.read(file), await ws.read(findingsFile)];
  if (report === null || json === null) return { ...missing(report === null ? file : findingsFile), ...none };
  const parsed = jsonValid(json).ok ? JSON.parse(json.trim()) : undefined;
  const findings: unknown = parsed?.findings ?? parsed;
  if (!Array.isArray(findings)) return { ...fail(`${findingsFile} has to be a valid JSON list of findings.`), ...none };

  const files = new Set(await ws.list());
  const fabricated = new Set<string>();
  const problems: string[] = [];
  for (const [index, finding] of findings.entries()) {
    const { file: named, path = named, line, severity, remediation } = Object(finding);
    const target = resolveRelative('', String(path ?? '')) ?? '';
    const lineCount = files.has(target) ? (await readIfText(ws, target))?.split('\n').length : undefined;
    const lacks = [
      ...(files.has(target) ? [] : [`a file that exists${path ? ` (${path} does not)` : ''}`]),
      ...(Number.isInteger(line) && line >= 1 && line <= (lineCount ?? line) ? [] : ['a line that the file has']),
      ...(severities.includes(String(severity).toLowerCase()) ? [] : [`a severity (${severities.join(', ')})`]),
      ...(typeof remediation === 'string' && remediation.trim() !== '' ? [] : ['a remediation']),
    ];
    if (path && !files.has(target)) fabricated.add(String(path));
    if (lacks.length > 0) problems.push(`Finding ${index + 1} needs ${lacks.join(' and ')}.`);
  }
  const headings = headingsOf(report).map(({ text }) => loosely(text));
  const absent = requiredSections.filter((name) => !headings.some((heading) => heading.includes(loosely(name))));
  if (absent.length > 0) problems.unshift(`${file} lacks the sections ${some(absent)}.`);
  const themes = themeCount(report);
  if (findings.length >= themeThreshold && themes < minThemes)
    problems.push(`Systemic Themes names ${themes} and needs ${minThemes}, as subheadings or list items.`);
  const result = passUnless(problems, `${file} is complete, with ${findings.length} findings.`);
  return { ...result, findingCount: findings.length, fabricated: [...fabricated] };
}

function themeCount(report: string): number {
  const [, marks = '#', rest = ''] = report.match(/^(#{1,6})[ \t][^\n]*systemic themes[^\n]*([\s\S]*)/im) ?? [];
  const [section = ''] = rest.split(new RegExp(`^#{1,${marks.length}}[ \\t]`, 'm'));
  return headingsOf(section).length || (section.match(/^([-*+][ \t]|\d+[.)][ \t]|\*\*)/gm)?.length ?? 0);
}
