import { writtenText } from '../../../fixes/edits.ts';
import { defineRule, type Finding } from '../../../model/finding.ts';
import { at, itemsAt, type Node, textAt } from '../../../model/node.ts';
import { headOriginOf, type Origin, originOf, placeOf, placeText } from '../../../model/origin.ts';
import { sameValue } from '../../../model/value.ts';
import type { Row } from '../../../report.ts';
import { withSubcharts } from '../chart/load.ts';
import type { PrintedContainer } from '../explain/printed.ts';
import { switchesOf, switchesText } from '../explain/switches.ts';
import { walk } from '../values/paths.ts';
import { isFromUser, type ReleaseValues } from '../values/release-values.ts';

const chartSets = defineRule(
  'helm-chart-sets-variable',
  'warning',
  'The user’s `extraEnv` or `envFrom` gives a variable that the chart sets in `env` itself.',
  'Set the key of the values from which the chart makes the variable, and drop your own entry.',
);

function inputsOf(entry: Node): Node[] {
  const inputs: Node[] = [];
  walk(entry, (node) => inputs.push(...(node.derivation?.inputs ?? [])));
  return inputs;
}

/** An entry whose name stands in a template. */
function isWrittenOut(entry: Node): boolean {
  const name = at(entry, 'name');
  return (
    !!name?.derivation?.template &&
    !name.derivation.whole &&
    writtenText(name.derivation.template).includes(textAt(name) ?? '')
  );
}

/** The chart's own key for a variable, as advice. */
function remedyFor(release: ReleaseValues, own: Node): string {
  const value = at(own, 'value') ?? at(own, 'valueFrom') ?? own;
  const missing = value.type === 'scalar' ? (value.derivation?.missing ?? []) : [];
  const tests = value.derivation?.conditions ?? [];
  const keys = switchesOf(release, [
    { values: inputsOf(value), missing },
    ...tests.filter(({ keyword }) => keyword === 'default'),
  ]);
  if (keys.length > 0 && value.type === 'scalar') return `Set the chart’s own ${switchesText(keys)} instead.`;
  const switches = switchesOf(release, own.derivation?.conditions.slice(-1) ?? []);
  if (switches.length > 0) return `The chart’s entry depends on ${switchesText(switches)}.`;
  return keys.length > 0
    ? `The chart’s entry depends on ${switchesText(keys)}.`
    : 'No value changes the chart’s entry.';
}

function beatenEnvFrom(release: ReleaseValues, { shadowed, value }: Row): Origin | undefined {
  const charts = withSubcharts(release.installed.chart);
  const isCharts = (file: string | undefined): boolean =>
    charts.some(
      ({ templates, values }) => values?.file === file || [...templates.values()].some((each) => each.file === file),
    );
  const beaten = shadowed.find(
    (each) =>
      each.layer === 'envFrom' && each.fate === 'shadowed' && !sameValue(each.value, value) && !isCharts(each.file),
  );
  return beaten && placeOf(beaten);
}

/** Variables that the user gives beside the chart's own entry. */
export function chartSetsFindings(release: ReleaseValues, { container, spec }: PrintedContainer): Finding[] {
  const entries = itemsAt(spec, 'env');
  return container.ownEnv.flatMap((row) => {
    const named = row.conflict ? entries.filter((entry) => textAt(entry, 'name') === row.name) : [];
    const own = named.findLast(isWrittenOut);
    if (!own) return [];
    const users = named.findLast(
      (entry) => !isWrittenOut(entry) && inputsOf(entry).some((input) => isFromUser(release, input)),
    );
    const theirs = users
      ? headOriginOf(inputsOf(users).find((input) => isFromUser(release, input)))
      : beatenEnvFrom(release, row);
    const template = originOf(at(own, 'name'));
    if (!theirs) return [];
    const outcome = !users
      ? 'and env beats envFrom, so yours is shadowed'
      : named.at(-1) === users
        ? 'so env has it twice, with yours last'
        : 'and after yours, so yours is shadowed';
    return chartSets({
      at: theirs,
      summary: `The chart sets ${row.name} itself at ${placeText(template)}, ${outcome}.`,
      remedy: remedyFor(release, own),
      variable: row.name,
      containers: [container.id],
      related: template && [template],
    });
  });
}
