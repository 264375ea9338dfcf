import type { Detection } from '../builder.ts';

export const detection: Detection = {
  id: 'plain',
  rank: 0,
  isSpread: true,
  wording: { command: 'kubectl apply', heading: 'Plain manifests' },
  isNeededFor: () => true,
};
