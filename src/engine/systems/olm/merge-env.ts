import { deleteItem, fixOf, moveAbove } from '../../fixes/edits.ts';
import { objectNode, stringNode } from '../../model/build.ts';
import type { EnvEntry } from '../../model/env-entry.ts';
import { defineRule, type Finding } from '../../model/finding.ts';
import { at, type Past, scalarAt, textAt, type Writer } from '../../model/node.ts';
import { headOriginOf } from '../../model/origin.ts';
import type { Releases } from '../../model/release.ts';
import { unknown } from '../../model/value.ts';
import { credited, ignored, nameOf, replacing } from '../entries.ts';
import { appendsEmpty } from './overrides.ts';
import { olmReleases } from './releases.ts';

export const badMerge = defineRule(
  'olm-invalid-merge',
  'error',
  'OLM’s merge of `env` makes a Deployment that the API server refuses.',
  'Write a literal value in `config.env`, or move to a release of OLM that replaces an entry whole.',
);
const overrideLost = defineRule(
  'olm-override-lost',
  'warning',
  'An old OLM loses an entry of `config.env`, or its `valueFrom`.',
  'Write a literal value, edit the CSV, or move to a newer OLM.',
);

const lossIsCertain = olmReleases.change(
  '0.14.0',
  'An override that follows a new name in config.env is always lost. Before, it was lost only sometimes.',
);
export const mergesWhole = olmReleases.change(
  '0.18.0',
  'An entry of config.env replaces the CSV’s whole, valueFrom included, wherever it stands. OPERATOR_CONDITION_NAME is added, and a repeated name makes the Deployment invalid.',
);

/** The `env` of one container on its way through OLM. */
export interface Merge {
  readonly items: EnvEntry[];
  readonly lost: Past[];
  readonly findings: Finding[];
  /** For errors: `Deployment.apps "x" is invalid: spec.template.spec.containers[0]`. */
  readonly errorPrefix: string;
}

const indexByName = (items: readonly EnvEntry[]): Map<string, number> =>
  new Map(items.map((entry, index) => [nameOf(entry), index] as const).reverse());

/** The merge from 0.18.0. */
export function mergeWhole({ items }: Merge, entries: readonly EnvEntry[]): void {
  const known = indexByName(items);
  for (const entry of entries) {
    const index = known.get(nameOf(entry)) ?? items.length;
    const earlier = items[index];
    const reason = `OLM replaces this entry, whole and in place, with that from ${entry.label}.`;
    items[index] = earlier ? replacing(entry, earlier, reason) : entry;
  }
}

/** The second entry of a name, with its index and the first. */
export function firstRepeat(
  items: readonly EnvEntry[],
): { repeat: EnvEntry; index: number; first: EnvEntry } | undefined {
  const known = indexByName(items);
  const index = items.findIndex((entry, position) => known.get(nameOf(entry)) !== position);
  const repeat = items[index];
  return repeat && { repeat, index, first: items[known.get(nameOf(repeat)) ?? 0] as EnvEntry };
}

/** The merge from 0.18.0 blanks the second entry of a name. Without the CSV, that is only a risk. */
export function checkRepeats({ items, findings, errorPrefix }: Merge, hasCsv: boolean): void {
  const found = firstRepeat(items);
  if (!found) return;
  const variable = nameOf(found.repeat);
  const inCsv = found.first.replaces?.node;
  findings.push(
    badMerge({
      at: headOriginOf(found.repeat),
      severity: hasCsv ? undefined : 'warning',
      summary: `${variable} is listed twice. ${hasCsv ? '' : 'Unless the CSV sets it too, '}OLM turns the repeat into an entry without a name, and the API server refuses the Deployment.`,
      remedy: 'Keep one of the two.',
      realError: `${errorPrefix}.env[${found.index}].name: Required value`,
      variable,
      fixes: [fixOf('Drop the earlier entry', deleteItem(inCsv ?? found.first))],
    }),
  );
}

/** All that the old merge copies of an entry. */
function nameAndValue(entry: EnvEntry, value = scalarAt(entry, 'value')): EnvEntry {
  const copy = objectNode({ name: at(entry, 'name'), value: value ?? stringNode('', entry) }, entry);
  return credited(copy, entry.writer as Writer, entry.label ?? '');
}

function noteDroppedSource({ lost, findings }: Merge, entry: EnvEntry): void {
  if (!at(entry, 'valueFrom')) return;
  const variable = nameOf(entry);
  const reason = `Before ${mergesWhole.from}, OLM copies only the name and value of an entry, and discards valueFrom.`;
  const remedy = `Write a literal value, or move to OLM ${mergesWhole.from} or later.`;
  lost.push(ignored(entry, reason));
  findings.push(
    overrideLost({ at: headOriginOf(entry), summary: `${variable} never gets its value. ${reason}`, remedy, variable }),
  );
}

function loseOverride(merge: Merge, entry: EnvEntry, index: number, newcomer: EnvEntry, releases: Releases): void {
  const variable = nameOf(entry);
  const isCertain = lossIsCertain.in(releases);
  const reason = `Before ${mergesWhole.from}, OLM ${isCertain ? 'loses' : 'may lose'} an override that follows a name which the CSV lacks, here ${nameOf(newcomer)}.`;
  const either = stringNode(unknown('the CSV’s value or the override'), entry);
  merge.lost.push(ignored(entry, reason, newcomer));
  if (!isCertain) merge.items[index] = replacing(nameAndValue(entry, either), merge.items[index] as EnvEntry, reason);
  merge.findings.push(
    overrideLost({
      at: headOriginOf(entry) ?? headOriginOf(at(entry, 'value')),
      summary: `${variable} ${isCertain ? 'keeps' : 'may keep'} the CSV’s value. ${reason}`,
      remedy: entry.source
        ? `List ${variable} in config.env above ${nameOf(newcomer)}.`
        : `List all the proxy variables in config.env, with ${variable} above ${nameOf(newcomer)}.`,
      variable,
      fixes: [fixOf(`Move ${variable} above ${nameOf(newcomer)}`, ...moveAbove(entry, newcomer))],
    }),
  );
}

function setValue({ items, lost, findings, errorPrefix }: Merge, entry: EnvEntry, index: number): void {
  const earlier = items[index] as EnvEntry;
  const variable = nameOf(entry);
  const reason = `Before ${mergesWhole.from}, OLM sets only the value of the CSV’s first entry of this name.`;
  const details = {
    at: headOriginOf(entry) ?? headOriginOf(at(entry, 'value')),
    variable,
    remedy: `Edit the CSV, or move to OLM ${mergesWhole.from} or later.`,
  };
  if (at(earlier, 'valueFrom') && !textAt(entry, 'value')) {
    if (!at(entry, 'valueFrom')) lost.push(ignored(entry, `${reason} Its valueFrom stays in force.`, earlier));
    return;
  }
  items[index] = replacing(nameAndValue(entry), earlier, reason);
  if (at(earlier, 'valueFrom')) {
    const realError = `${errorPrefix}.env[${index}].valueFrom: Invalid value: "": may not be specified when \`value\` is not empty`;
    const summary = `${reason} ${variable} then has both value and valueFrom, and the API server refuses the Deployment.`;
    findings.push(badMerge({ ...details, summary, realError }));
  } else if (items.some((each, position) => position > index && nameOf(each) === variable)) {
    findings.push(
      overrideLost({ ...details, summary: `The CSV lists ${variable} twice, and its later entry wins. ${reason}` }),
    );
  }
}

/** The merge before 0.18.0. It edits the original list, of which an append has made a copy. */
export function mergeValues(merge: Merge, entries: readonly EnvEntry[], releases: Releases): void {
  const known = indexByName(merge.items);
  let newcomer: EnvEntry | undefined;
  for (const entry of entries) {
    const index = known.get(nameOf(entry));
    if (index !== undefined && newcomer) {
      loseOverride(merge, entry, index, newcomer, releases);
      continue;
    }
    noteDroppedSource(merge, entry);
    if (index !== undefined) setValue(merge, entry, index);
    else if (textAt(entry, 'value') || appendsEmpty.in(releases)) {
      merge.items.push(nameAndValue(entry));
      newcomer ??= entry;
    } else if (entry.source && !at(entry, 'valueFrom')) {
      merge.lost.push(ignored(entry, `OLM does not add an empty value before ${appendsEmpty.from}.`));
    }
  }
}
