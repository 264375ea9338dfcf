// What tells that the files involve the operator. The rest of it loads only where they do.

export const ID = 'postgres-operator';
export const POSTGRESQL = 'postgresql.acid.zalan.do';
export const CONFIGURATION = 'OperatorConfiguration.acid.zalan.do';
