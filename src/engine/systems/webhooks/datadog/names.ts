export const PREFIX = 'admission.datadoghq.com/';
export const ENABLED = `${PREFIX}enabled`;
export const AGENT = 'DatadogAgent.datadoghq.com';
