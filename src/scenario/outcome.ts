import type { Candidate, Container } from '../engine/report.ts';

/** A container's status and who wins and loses each variable, as text that can be compared. */
export function outcomeOf(container: Container, withValues: boolean): string {
  const describe = ({ layer, fate, file, value }: Candidate): unknown => [layer, fate, file, withValues && value];
  return JSON.stringify([
    container.status,
    (withValues ? container.env : container.ownEnv).map((row) => [
      row.name,
      [row.winner, ...row.shadowed].map(describe),
      row.mayBeOverriddenBy?.length,
    ]),
    container.unset.map((row) => [row.name, row.candidates.map(describe)]),
    container.openSources.length,
    withValues && [container.image, container.command, container.args],
  ]);
}
