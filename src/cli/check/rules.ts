import { listRules, type Severity } from '../../engine/model/finding.ts';
import { suggestion } from '../arguments.ts';
// Rules are declared beside the code that detects them, so all of that code has to be loaded.
import '../../engine/query/check-builds.ts';
import '../../engine/resolve.ts';

/** The most severe first. */
export const SEVERITIES: readonly Severity[] = ['error', 'warning', 'info'];

/** What to say of a name that is no rule's. */
export function unknownRule(name: string): string | undefined {
  const rules = listRules().map((rule) => rule.name);
  return rules.includes(name) ? undefined : `There is no rule ${name}.${suggestion(name, rules)}`;
}
