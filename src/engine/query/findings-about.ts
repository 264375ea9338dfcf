import type { Finding } from '../model/finding.ts';
import type { Origin } from '../model/origin.ts';
import type { Container, Report, Row } from '../report.ts';

/** Whether a finding that names no variable may be why a container lacks one, or has another value for it. */
export function mayWithhold({ rule, variable }: Finding, { openSources }: Container): boolean {
  return (
    rule === 'webhook-off' || (rule === 'reference-not-renamed' && variable === undefined && openSources.length > 0)
  );
}

function placesOf({ unset }: Container, name: string, row: Row | undefined): Partial<Origin>[] {
  const candidates = row ? [row.winner, ...row.shadowed] : (unset.find((each) => each.name === name)?.candidates ?? []);
  return candidates.flatMap((each) => (each.layer === 'runtime' ? [] : [each, each.via ?? {}, each.cause ?? {}]));
}

/** The findings that bear on one variable of a container, whether or not it is set: those that name it, and those at its lines. */
export function findingsAboutVariable(
  { findings }: Pick<Report, 'findings'>,
  container: Container,
  name: string,
): Finding[] {
  const row = container.ownEnv.find((each) => each.name === name);
  const places = placesOf(container, name, row);
  const isOpen = !row || row.mayBeOverriddenBy !== undefined || typeof row.value !== 'string';
  const wordsOf = (text: string): string[] => text.split(/[^\w.-]+/).map((word) => word.replace(/\.$/, ''));
  return findings.filter((finding) => {
    const { containers, variable, summary, rule, file, line } = finding;
    if (containers && !containers.includes(container.id)) return false;
    if (variable === name || rule === 'webhook-off' || (isOpen && mayWithhold(finding, container))) return true;
    const isAtItsLine =
      variable === undefined && file !== undefined && places.some((at) => at.file === file && at.line === line);
    // A name in lower case may be any word of a sentence.
    const isNamed =
      name === name.toLowerCase() ? summary.includes(`{${name}}`) : name.length > 1 && wordsOf(summary).includes(name);
    return isAtItsLine || (containers !== undefined && isNamed);
  });
}
