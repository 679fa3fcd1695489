import { shorten } from '../../../sdk/wording.js';
import type { AuditLog } from '../../store/audit-log.js';
import type { NumberedStep } from '../steps.js';

const maxListed = 20;

/**
 * An `intent` step is stored before a harness starts, and its answer or a notice when it has ended. If the last start
 * has neither, this says how far it got, from the audit: a call that was cut short is in no transcript.
 */
export function describeUnfinished(steps: readonly NumberedStep[], audit: AuditLog, run: string): string | undefined {
  const last = steps.findLast(
    (step) =>
      step.kind === 'intent' ||
      step.kind === 'notice' ||
      (step.kind === 'assistant' && step.parts.every(({ type }) => type === 'text')),
  );
  if (last?.kind !== 'intent') return undefined;
  const lines: string[] = [];
  for (const { parent, tool, arguments: given = {}, outcome } of audit.events({ run })) {
    if (parent !== last.call) continue;
    const fate = outcome === 'unknown' ? 'may or may not have taken effect' : outcome;
    if (lines.unshift(`- ${tool} ${shorten(JSON.stringify(given), 200)}: ${fate}`) === maxListed) break;
  }
  return lines.length === 0 ? 'It had made no calls.' : `Its last calls:\n${lines.join('\n')}`;
}
