// What tells that the files involve OLM. The rest of it loads only where they do.

export const ID = 'olm';
export const CSV = 'ClusterServiceVersion.operators.coreos.com';
export const SUBSCRIPTION = 'Subscription.operators.coreos.com';
export const OPERATOR_GROUP = 'OperatorGroup.operators.coreos.com';
export const PROXY = 'Proxy.config.openshift.io';
