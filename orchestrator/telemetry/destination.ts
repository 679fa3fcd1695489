import type { Configuration } from '../../sdk/settings.js';
import telemetrySettings from './telemetry.settings.js';

export interface Destination {
  readonly url: string;
  readonly protocol: 'http/protobuf' | 'http/json';
  readonly headers?: Record<string, string>;
}

/** Where spans go, if anywhere. The settings win over the standard variables. */
export function destinationOf(configuration: Configuration, environment: NodeJS.ProcessEnv): Destination | undefined {
  if (environment.OTEL_SDK_DISABLED?.toLowerCase() === 'true' || environment.OTEL_TRACES_EXPORTER === 'none')
    return undefined;
  const settings = configuration.section(telemetrySettings);
  const url =
    tracesUrl(settings.endpoint) ||
    environment.OTEL_EXPORTER_OTLP_TRACES_ENDPOINT?.trim() ||
    tracesUrl(environment.OTEL_EXPORTER_OTLP_ENDPOINT?.trim());
  if (!url) return undefined;
  const protocol =
    settings.protocol ||
    environment.OTEL_EXPORTER_OTLP_TRACES_PROTOCOL ||
    environment.OTEL_EXPORTER_OTLP_PROTOCOL ||
    'http/protobuf';
  if (protocol !== 'http/protobuf' && protocol !== 'http/json') {
    throw new Error(
      `No spans are sent: the OTLP protocol ${protocol} is not supported. Fix: set OTEL_EXPORTER_OTLP_PROTOCOL to http/protobuf, and use the collector's HTTP port (4318).`,
    );
  }
  if (!/^https?:\/\//i.test(url) || !URL.canParse(url))
    throw new Error('No spans are sent: the OTLP endpoint is no URL. Fix: write it as http://HOST:4318');
  return { url, protocol, headers: settings.headers };
}

function tracesUrl(base: string | undefined): string | undefined {
  return base && `${base.replace(/\/(v1\/traces)?$/, '')}/v1/traces`;
}
