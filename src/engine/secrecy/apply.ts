import { derived } from '../model/caches.ts';
import type { Caveat } from '../model/caveat.ts';
import { containerWith } from '../model/container.ts';
import { mapKeeping } from '../model/lists.ts';
import { isWords } from '../model/secret-values.ts';
import type { Container, Report } from '../report.ts';
import { candidatesOf } from './flows.ts';
import { type Evidence, Secrecy } from './index.ts';
import { Marker, markContainer } from './marks.ts';
import { fragmentsOf, scrubbed, scrubFinding } from './messages.ts';
import type { RangeSet } from './range-set.ts';

export type Answers = Pick<Report, 'containers' | 'findings' | 'caveats' | 'kustomize' | 'helm' | 'gitops'>;

const SECRECY = Symbol('secrecy');

/** The decision behind a report that an engine made. A copy of the report has only the marks on its values. */
export const secrecyOf = (report: Report): Secrecy | undefined => (report as { [SECRECY]?: Secrecy })[SECRECY];

export const withSecrecy = (report: Report, secrecy: Secrecy): Report =>
  Object.defineProperty(report, SECRECY, { value: secrecy });

const fragmentsOfNames = derived(({ names }: RangeSet): ReadonlySet<string> => new Set(names.flatMap(fragmentsOf)));

/** The pieces of secrets that a program took for names, as kustomize does with the second line of a password. */
function strayNames(secrecy: Secrecy, { containers, findings }: Answers): string[] {
  const fragments = fragmentsOfNames(secrecy.set);
  if (fragments.size === 0) return [];
  const inContainer = (container: Container): string[] =>
    candidatesOf(container).flatMap(([name, { value, holder }]) => [
      name,
      holder?.key ?? '',
      ...(typeof value === 'string' ? [] : value.map((part) => (typeof part === 'string' ? '' : part.unknown))),
    ]);
  const names = [...containers.flatMap(inContainer), ...findings.map(({ variable = '' }) => variable)].join('\n');
  const words = new Set(names.split(/[\s=:]+/));
  return [...fragments].filter(
    (each) => !isWords(each) || words.has(each) || (/\W/.test(each) && names.includes(each)),
  );
}

/** Decides what is secret, marks the values that hold it, and takes it out of every message. */
export function applySecrecy(
  answers: Answers,
  evidence: Omit<Evidence, 'containers' | 'releases'>,
): { secrecy: Secrecy; answers: Answers & Pick<Report, 'secretNames'> } {
  const { containers, findings, caveats, kustomize, helm, gitops } = answers;
  const secrecy = new Secrecy({ ...evidence, containers, releases: helm?.releases ?? [] });
  const shellKeys = new Set(kustomize?.bareKeys);
  const names = strayNames(secrecy, answers);
  const signature = [...shellKeys, ...names].join('\n');
  const [, marked] = evidence.caches.recent<[string, WeakMap<Container, Container>]>(markContainer, secrecy.set).get(
    ([known]) => known === signature,
    () => [signature, new WeakMap()],
  );
  const scrubCaveat = (caveat: Caveat): Caveat => {
    const message = scrubbed(caveat.message, caveat, names, secrecy);
    return message === caveat.message ? caveat : { ...caveat, message };
  };
  const mark = (container: Container): Container => {
    let result = marked.get(container);
    if (!result) {
      result = markContainer(container, secrecy, shellKeys);
      const own = result.caveats && mapKeeping(result.caveats, scrubCaveat);
      if (own !== result.caveats) result = containerWith(result, { caveats: own });
      if (names.length > 0) result = containerWith(result, { secretNames: names });
      marked.set(container, result);
    }
    return result;
  };
  const marker = new Marker(secrecy, shellKeys);
  const releases = gitops?.releases.map((release) => ({
    ...release,
    values: release.values.map((row) => marker.row(row)),
  }));
  return {
    secrecy,
    answers: {
      containers: containers.map(mark),
      findings: findings.map((finding) => scrubFinding(finding, names, secrecy)),
      caveats: caveats.map(scrubCaveat),
      ...(gitops && releases && { gitops: { ...gitops, releases } }),
      ...(names.length > 0 && { secretNames: names }),
    },
  };
}
