import { olm } from './olm/index.ts';
import { postgresOperator } from './postgres-operator/index.ts';
import type { System } from './system.ts';
import { vcluster } from './vcluster/index.ts';

/** Controllers run, and pods pass admission, in this order. */
export const SYSTEMS: readonly System[] = [postgresOperator, olm, vcluster];
