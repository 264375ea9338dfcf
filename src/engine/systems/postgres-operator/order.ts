import { deleteItem, fixOf, replaceText, writtenText } from '../../fixes/edits.ts';
import type { EnvEntry } from '../../model/env-entry.ts';
import { defineRule, type Finding, type Fix } from '../../model/finding.ts';
import { at, scalarAt, textAt } from '../../model/node.ts';
import type { PodNote } from '../../model/pod.ts';
import type { Releases } from '../../model/release.ts';
import { looksSecret } from '../../model/secrecy.ts';
import { nameOf } from '../entries.ts';
import {
  CLONE,
  type EnvList,
  OPERATOR,
  POD_CONFIGMAP,
  POD_SECRET,
  placeOfEntry,
  remedyAgainst,
  SPEC_ENV,
  STANDBY,
  WAL,
} from './env-list.ts';
import { specEnvComesFirst } from './postgres-container.ts';

const sectionWins = defineRule(
  'postgres-section-beats-env',
  'warning',
  '`spec.clone` or `spec.standby` beats `spec.env`, against the operator’s documentation.',
  'Set the value in `spec.clone` or `spec.standby`, and drop the entry of `spec.env`.',
);

const lastByName = ({ items }: EnvList): Map<string, EnvEntry> => new Map(items.map((entry) => [nameOf(entry), entry]));

/** Moves the value into the field that wins, where that field is the variable as it stands. */
function moveToField(loser: EnvEntry, winner: EnvEntry, field: string): Fix | undefined {
  const [value, target] = [scalarAt(loser, 'value'), at(winner, 'value')];
  // An edit is shown to the user, and the source cluster's name decides more than one variable.
  if (
    !value?.text ||
    !target ||
    value.style === 'block' ||
    value.secret ||
    looksSecret(nameOf(loser)) ||
    field.endsWith('.cluster')
  )
    return undefined;
  const text = value.style === 'plain' ? JSON.stringify(value.text) : writtenText(value);
  return fixOf(`Move the value to ${field}`, replaceText(target, text), deleteItem(loser));
}

/** The entries of `spec.env` that the list keeps and the kubelet overrides. */
export function beatenSpecEnv(list: EnvList): Finding[] {
  const last = lastByName(list);
  return list.items.flatMap((entry) => {
    const variable = nameOf(entry);
    const winner = last.get(variable) ?? entry;
    const isSame = !at(entry, 'valueFrom') && textAt(winner, 'value') === (textAt(entry, 'value') ?? '');
    if (entry.writer !== SPEC_ENV || winner === entry || isSame) return [];
    const section = `spec.${winner.writer?.layer}`;
    const field = winner.label?.startsWith(`${section}.`) ? winner.label : undefined;
    return sectionWins({
      at: placeOfEntry(entry),
      summary: `${variable} comes from ${section}, not from spec.env. The operator’s documentation ranks spec.env higher, and it does stand first in the list. But both entries are kept, and the kubelet takes the last.`,
      remedy: remedyAgainst(winner),
      variable,
      fixes: [field ? moveToField(entry, winner, field) : undefined],
    });
  });
}

/** The list that the operator writes, the documented order, and the order that holds. */
export function orderNotes(list: EnvList, releases: Releases): PodNote[] {
  const last = lastByName(list);
  const real = [OPERATOR, CLONE, STANDBY, SPEC_ENV, POD_SECRET, POD_CONFIGMAP, WAL];
  const isMisdocumented = specEnvComesFirst.in(releases);
  const documented = isMisdocumented
    ? [OPERATOR, SPEC_ENV, ...real.filter((each) => each !== OPERATOR && each !== SPEC_ENV)]
    : real;
  const notes = [
    {
      title: 'The list that the operator writes',
      text: 'Where a name is in it twice, the kubelet takes the last.',
      items: list.items.map((entry) => {
        const variable = nameOf(entry);
        return {
          ...placeOfEntry(entry),
          label: variable,
          detail: entry.writer?.title,
          variable,
          lost: last.get(variable) !== entry,
        };
      }),
    },
    {
      title: 'The documented order',
      text: isMisdocumented ? 'Strongest first. It is wrong about spec.env.' : 'Strongest first.',
      items: documented.map(({ title }) => ({ label: title })),
    },
    {
      title: 'What the container really gets',
      text: 'Strongest first, as in the table.',
      items: real.map(({ title }) => ({ label: title })),
    },
  ];
  return notes.map((note) => ({ ...note, container: 'postgres' }));
}
