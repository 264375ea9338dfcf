import { CST } from 'yaml';

/** The text of a quoted or a block scalar, with its escapes read and its lines folded. */
export const scalarText = (token: CST.FlowScalar | CST.BlockScalar, onError: () => void): string =>
  CST.resolveAsScalar(token, true, onError).value;
