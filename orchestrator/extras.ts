import { messageOf } from '../sdk/errors.js';
import { settingsOrDefaults } from './config/settings.js';
import type { Services } from './pipeline/services.js';

export interface SetupFinding {
  readonly check: string;
  readonly status: 'ok' | 'problem';
  readonly detail: string;
}

/** The parts of a process that exist only where the user has set them up. */
export interface Extras {
  readonly findings: SetupFinding[];
  /** Before the process ends. */
  flush?(): Promise<void>;
}

/** Loads no code for what is not set. A part that fails becomes a finding, and stops nothing else. */
export async function startExtras(services: Services, environment: NodeJS.ProcessEnv): Promise<Extras> {
  const extras: Extras = { findings: [] };
  const failed = (check: string, error: unknown): void => {
    extras.findings.push({ check, status: 'problem', detail: messageOf(error) });
  };
  const { customToolsets, telemetry } = settingsOrDefaults(services.settings);
  try {
    if (customToolsets !== undefined)
      extras.findings.push(...(await import('./custom-toolsets/loading.js')).loadCustomToolsets(services));
  } catch (error) {
    failed('toolsets', error);
  }
  try {
    const isTraced =
      telemetry || environment.OTEL_EXPORTER_OTLP_ENDPOINT || environment.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT;
    const tracing = isTraced && (await (await import('./telemetry/tracing.js')).startTracing(services, environment));
    if (tracing) {
      extras.flush = tracing.flush;
      extras.findings.push({ check: 'telemetry', status: 'ok', detail: `spans go to ${tracing.origin}` });
    }
  } catch (error) {
    failed('telemetry', error);
  }
  return extras;
}
