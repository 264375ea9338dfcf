import type { Finding } from '../../model/finding.ts';
import { isWithin, joinPath } from '../../model/paths.ts';
import type { Report } from '../../report.ts';
import type { Both, BuildPair } from './builds.ts';
import type { EditedFile } from './edits.ts';
import type { Diff, EditedLine } from './types.ts';

type Found = Pick<Diff, 'changes' | 'arguments' | 'containers' | 'values' | 'findings'>;

/** The paths that a diff is asked about. Without any, it is about all. */
export class Scope {
  readonly #paths: readonly string[];

  constructor(paths: readonly string[]) {
    this.#paths = paths.map((path) => joinPath('', path));
  }

  has(path: string | undefined): boolean {
    return (
      this.#paths.length === 0 || (path !== undefined && this.#paths.some((each) => isWithin(joinPath('', path), each)))
    );
  }

  holds({ before, after }: BuildPair): boolean {
    return this.has(before?.folder) || this.has(after?.folder);
  }

  holdsFile({ before, after }: EditedFile): boolean {
    return this.has(before.path) || this.has(after.path);
  }

  /** For a build that lies elsewhere: what edits under the paths cause, and what happens to containers written there. */
  narrowed(found: Found, pair: BuildPair, { before, after }: Both<Report>): Found {
    const containers = pair.isSpread ? [...before.containers, ...after.containers] : [];
    const ids = new Set(containers.flatMap(({ id, file }) => (this.has(file) ? id : [])));
    const isKept = ({ causes, container = '' }: { causes: readonly EditedLine[]; container?: string }): boolean =>
      ids.has(container) || causes.some(({ file }) => this.has(file));
    const isAbout = ({ file, containers: about = [] }: Finding): boolean =>
      this.has(file) || about.some((id) => ids.has(id));
    return {
      changes: found.changes.filter(isKept),
      arguments: found.arguments.filter(isKept),
      containers: found.containers.filter(isKept),
      values: found.values.filter(isKept),
      findings: { new: found.findings.new.filter(isAbout), mended: found.findings.mended.filter(isAbout) },
    };
  }
}
