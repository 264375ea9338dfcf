import type { Container } from '../report.ts';

/** `shop / Deployment api / app`. */
export const labelOf = ({ namespace, kind, workload, variant, container }: Container): string =>
  `${namespace} / ${kind} ${workload}${variant ? ` (${variant})` : ''} / ${container}`;
