import { setTimeout as sleep } from 'node:timers/promises';
import type { SpanExporter } from '@opentelemetry/sdk-trace-base';
import { codeOf, messageOf } from '../../sdk/errors.js';
import { log } from '../log.js';
import type { Services } from '../pipeline/services.js';
import { type Destination, destinationOf } from './destination.js';

/** A collector that is down holds up the end of a process for this long at most. */
const flushMs = 2000;

export interface Tracing {
  readonly origin: string;
  flush(): Promise<void>;
}

/** Sends a span for each call from now on. The SDK reads the other standard variables: headers, sampling, batching. */
export async function startTracing(services: Services, environment: NodeJS.ProcessEnv): Promise<Tracing | undefined> {
  const destination = destinationOf(services.configuration, environment);
  if (!destination) return undefined;
  const { BasicTracerProvider, BatchSpanProcessor } = await import('@opentelemetry/sdk-trace-base');
  const { defaultResource, detectResources, envDetector, resourceFromAttributes } = await import(
    '@opentelemetry/resources'
  );
  const { CallSpans } = await import('./call-spans.js');

  const { version } = services.catalog.manifest;
  const { origin } = new URL(destination.url);
  let hasWarned = false;
  const warnOnce = (cause: string): void => {
    if (!hasWarned)
      log(`Spans could not be sent to ${origin} (${cause}). Check that a collector takes OTLP/HTTP there.`);
    hasWarned = true;
  };
  const provider = new BasicTracerProvider({
    resource: defaultResource()
      .merge(resourceFromAttributes({ 'service.name': 'gezel', 'service.version': version }))
      .merge(detectResources({ detectors: [envDetector] })),
    spanProcessors: [new BatchSpanProcessor(await exporterTo(destination, warnOnce))],
  });
  const spans = new CallSpans(provider.getTracer('gezel', version));
  services.pipeline.onStart = (running) => spans.follow(running);
  return {
    origin,
    async flush() {
      // The exporter has already told of a failure.
      const sent = provider.shutdown().catch(() => {});
      const isLate = await Promise.race([sent, sleep(flushMs, true)]);
      if (isLate) warnOnce(`no answer in ${flushMs / 1000} s`);
    },
  };
}

async function exporterTo(
  { url, protocol, headers }: Destination,
  onFailure: (cause: string) => void,
): Promise<SpanExporter> {
  const { OTLPTraceExporter } =
    protocol === 'http/json'
      ? await import('@opentelemetry/exporter-trace-otlp-http')
      : await import('@opentelemetry/exporter-trace-otlp-proto');
  const exporter = new OTLPTraceExporter({ url, headers });
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        if (result.error) onFailure(codeOf(result.error) ?? messageOf(result.error));
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}
