import { olm } from './olm/index.ts';
import { OPERATORS } from './operators/index.ts';
import { postgresOperator } from './postgres-operator/index.ts';
import { secretControllers } from './secret-controllers/index.ts';
import type { System } from './system.ts';
import { vcluster } from './vcluster/index.ts';
import { datadog } from './webhooks/datadog/index.ts';
import { eksIrsa } from './webhooks/eks-irsa/index.ts';
import { openTelemetry } from './webhooks/opentelemetry/index.ts';

/** Controllers run, and pods pass admission, in this order. */
export const SYSTEMS: readonly System[] = [
  secretControllers,
  postgresOperator,
  olm,
  ...OPERATORS,
  openTelemetry,
  eksIrsa,
  datadog,
  vcluster,
];
