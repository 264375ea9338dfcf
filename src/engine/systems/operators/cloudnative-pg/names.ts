export const ID = 'cloudnative-pg';
export const CLUSTER = 'Cluster.postgresql.cnpg.io';
export const POOLER = 'Pooler.postgresql.cnpg.io';
/** These look as if they made pods, and make none. */
export const CATALOG = 'ImageCatalog.postgresql.cnpg.io';
export const CLUSTER_CATALOG = 'ClusterImageCatalog.postgresql.cnpg.io';
