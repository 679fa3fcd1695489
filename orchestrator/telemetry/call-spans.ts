import {
  type Context,
  ROOT_CONTEXT,
  type Span,
  SpanKind,
  SpanStatusCode,
  type Tracer,
  trace,
} from '@opentelemetry/api';
import type { Call, CallResult } from '../pipeline/call.js';
import type { RunningCall } from '../pipeline/pipeline.js';

const traceparentShape = /^00-([\da-f]{32})-([\da-f]{16})-([\da-f]{2})$/;

/** A call to a tool that does not exist has whatever name the model wrote. */
const toolNameShape = /^[\w.-]{1,128}$/;

/** A span for each call, by OpenTelemetry's conventions for MCP. Arguments, results and error texts stay out of it. */
export class CallSpans {
  private readonly spans = new WeakMap<Call, Span>();

  constructor(private readonly tracer: Tracer) {}

  follow({ call, result }: RunningCall): void {
    const { client, caller } = call.request;
    const attributes = {
      'mcp.method.name': 'tools/call',
      'gen_ai.operation.name': 'execute_tool',
      'gezel.call.id': call.id,
      'gezel.caller': caller.name,
      'gezel.role': caller.role,
    };
    const kind = client ? SpanKind.SERVER : SpanKind.INTERNAL;
    const span = this.tracer.startSpan('tools/call', { kind, attributes }, this.parentOf(call));
    this.spans.set(call, span);
    result.then((ending) => end(span, call, ending));
  }

  private parentOf({ request: { parent, traceparent } }: Call): Context {
    const above = parent && this.spans.get(parent);
    if (above) return trace.setSpan(ROOT_CONTEXT, above);
    const [, traceId, spanId, flags] = (typeof traceparent === 'string' && traceparentShape.exec(traceparent)) || [];
    if (!traceId || !spanId || !flags) return ROOT_CONTEXT;
    return trace.setSpanContext(ROOT_CONTEXT, {
      traceId,
      spanId,
      traceFlags: Number.parseInt(flags, 16),
      isRemote: true,
    });
  }
}

function end(span: Span, { run, project }: Call, { tool, outcome }: CallResult): void {
  // Only now are aliases and forwarders resolved.
  if (toolNameShape.test(tool)) span.updateName(`tools/call ${tool}`).setAttribute('gen_ai.tool.name', tool);
  span.setAttributes({ 'gezel.outcome': outcome, 'gezel.run.id': run, 'gezel.project.id': project });
  if (outcome !== 'ok') span.setAttribute('error.type', 'tool_error').setStatus({ code: SpanStatusCode.ERROR });
  span.end();
}
