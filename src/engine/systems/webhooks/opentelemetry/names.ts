// The names that are needed even while the webhook is off. The rest of it loads only once it is on.

export const INSTRUMENTATION = 'Instrumentation.opentelemetry.io';
export const PREFIX = 'instrumentation.opentelemetry.io/';
export const ATTRIBUTES = 'OTEL_RESOURCE_ATTRIBUTES';
