import type { System } from '../system.ts';
import { control as controlCnpg } from './cloudnative-pg/control.ts';
import * as cnpg from './cloudnative-pg/names.ts';
import { operator } from './operator.ts';

export const OPERATORS: readonly System[] = [
  operator({
    id: cnpg.ID,
    title: 'CloudNativePG',
    about:
      'Puts its own entries in front of a Cluster’s env, refuses reserved names, and makes the Secrets that apps read.',
    readFrom: 'cloudnative-pg 1.30.0',
    types: [cnpg.CLUSTER, cnpg.POOLER],
    control: controlCnpg,
  }),
];
