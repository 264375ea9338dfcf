import { bearsOn, type Caveat } from '../model/caveat.ts';
import type { Container, Report } from '../report.ts';

/** What could change the answer about one variable of a container. */
export const caveatsAbout = ({ id, caveats = [] }: Container, name: string): Caveat[] =>
  caveats.filter((caveat) => bearsOn(caveat, id, name));

/** What could change an answer about some containers. For all of a report's, what may hide further ones counts too. */
export function caveatsAmong(
  report: Pick<Report, 'caveats' | 'containers'>,
  containers: readonly Container[],
): Caveat[] {
  const ids = new Set(containers.map(({ id }) => id));
  const isAll = ids.size >= report.containers.length;
  return report.caveats.filter((caveat) => isAll || (caveat.containers?.some((id) => ids.has(id)) ?? true));
}
