export const ID = 'cloudnative-pg';
export const CLUSTER = 'Cluster.postgresql.cnpg.io';
export const POOLER = 'Pooler.postgresql.cnpg.io';
