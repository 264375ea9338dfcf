/** What the labels and annotations of vcluster begin with. */
export const OWN_PREFIX = 'vcluster.loft.sh/';
