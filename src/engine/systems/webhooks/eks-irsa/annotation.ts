import type { ApiObject } from '../../../model/cluster.ts';
import { type Scalar, scalarAt } from '../../../model/node.ts';

export const PREFIX = 'eks.amazonaws.com/';

export const annotation = (account: ApiObject | undefined, key: string): Scalar | undefined =>
  scalarAt(account?.node, 'metadata', 'annotations', PREFIX + key);
