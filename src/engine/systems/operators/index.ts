import type { System } from '../system.ts';
import { control as controlCnpg } from './cloudnative-pg/control.ts';
import * as cnpg from './cloudnative-pg/names.ts';
import { operator } from './operator.ts';
import { control as controlStrimzi } from './strimzi/control.ts';
import * as strimzi from './strimzi/names.ts';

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
  operator({
    id: strimzi.ID,
    title: 'Strimzi',
    about: 'Puts its own entries in front of a container template’s env, and ignores yours of the same names.',
    readFrom: 'strimzi-kafka-operator 1.2.0',
    types: [strimzi.KAFKA, strimzi.NODE_POOL, strimzi.CONNECT, strimzi.MIRROR_MAKER, strimzi.BRIDGE],
    control: controlStrimzi,
  }),
];
