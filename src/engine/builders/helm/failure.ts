import type { Finding } from '../../model/finding.ts';

/** Thrown inside the builder where `helm template` stops. */
export class HelmFailure extends Error {
  readonly findings: readonly Finding[];

  constructor(...findings: readonly Finding[]) {
    super(findings[0]?.summary);
    this.findings = findings;
  }
}
