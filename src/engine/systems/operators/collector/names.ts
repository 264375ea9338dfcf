export const ID = 'opentelemetry-collector';
export const COLLECTOR = 'OpenTelemetryCollector.opentelemetry.io';
