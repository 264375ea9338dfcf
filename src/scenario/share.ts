import { resolve } from '../engine/resolve.ts';
import type { Scenario } from '../engine/scenario.ts';
import { outcomeOf } from './outcome.ts';
import { pinReleases } from './pin.ts';
import { type Redaction, redact } from './redact.ts';
import { shrink } from './shrink.ts';

export interface ShareOptions {
  /** Leaves secret values in. Default: false. */
  readonly includeSecrets?: boolean;
  /** A container's id: leaves out what that container does not need. */
  readonly only?: string;
}

export interface Share extends Redaction {
  /** The ids of the containers whose status or winners are not the same after redaction. Normally none. */
  readonly changed: readonly string[];
}

function changedContainers(before: Scenario, after: Scenario): string[] {
  const outcomes = new Map(resolve(after).containers.map((each) => [each.id, outcomeOf(each, false)]));
  return resolve(before).containers.flatMap((each) =>
    outcomes.get(each.id) === outcomeOf(each, false) ? [] : [each.id],
  );
}

/** The scenario as it goes into a link or a file: releases pinned, secrets redacted and, if asked, shrunk. */
export function prepareShare(scenario: Scenario, { includeSecrets = false, only }: ShareOptions = {}): Share {
  const pinned = pinReleases(scenario);
  const redaction = includeSecrets ? { scenario: pinned, lines: [], buildEnv: [], items: [] } : redact(pinned);
  const changed = redaction.lines.length > 0 ? changedContainers(pinned, redaction.scenario) : [];
  if (only === undefined) return { ...redaction, changed };
  // Redaction comes first, since a Secret that is cut may be all that marks a copy of its value elsewhere.
  const shrunk = shrink(redaction.scenario, only);
  const numbers = new Map(
    Object.entries(shrunk.files).map(([file, text]) => [
      file,
      new Map(text.split('\n').map((line, index) => [line.trim(), index + 1])),
    ]),
  );
  const lines = redaction.lines.flatMap((each) => {
    const line = each.text === '' ? undefined : numbers.get(each.file)?.get(each.text);
    return line === undefined ? [] : [{ ...each, line }];
  });
  return {
    scenario: shrunk,
    lines,
    buildEnv: redaction.buildEnv,
    items: redaction.items,
    changed: changed.filter((id) => id === only),
  };
}
