import type { ScalarValue } from '../../../model/node.ts';
import type { Releases } from '../../../model/release.ts';
import { type Dialect, kubectlDialect, yamlNumber } from '../../../read/dialect.ts';
import { kustomizeReleases } from './releases.ts';

export const keepsText = kustomizeReleases.change(
  '3.9.0',
  'A value keeps its text and quotes through the build, and plain yes, no, on and off are strings. Before, manifests were read as kubectl reads them.',
);

const TIMESTAMP = /^(\d{4})-(\d\d?)-(\d\d?)(?:([Tt]| +)(\d\d?):(\d\d?):(\d\d?)(?:[.,](\d+))?(Z|[-+]\d\d:\d\d)?)?$/;

/** A date as Go writes it back, where Go reads the text as one. */
export function timestamp(text: string): string | undefined {
  const [, year, month = '', day = '', separator = ' ', hour = '0', minute = '0', second = '0', fraction = '', zone] =
    TIMESTAMP.exec(text) ?? [];
  if (!year || /t/i.test(separator) !== (zone !== undefined)) return undefined;
  const two = (...numbers: string[]): string[] => numbers.map((number) => number.padStart(2, '0'));
  const clock = `${year}-${two(month, day).join('-')}T${two(hour, minute, second).join(':')}`;
  if (!new Date(`${clock}Z`).toJSON()?.startsWith(clock)) return undefined;
  return clock + `.${fraction.slice(0, 9)}`.replace(/\.?0*$/, '') + (zone ?? 'Z').replace(/^.00:00$/, 'Z');
}

function plain(text: string): ScalarValue {
  if (/^\d/.test(text)) return timestamp(text) ?? yamlNumber(text) ?? text;
  return /^(?:y|n|yes|no|on|off)$/i.test(text) ? text : kubectlDialect.plain(text);
}

/** YAML as kustomize reads manifests and strategic merge patches. */
export const kustomizeDialect: Dialect = {
  plain,
  key: ({ value }) => (typeof value === 'string' ? value : undefined),
  duplicateKeys: 'error',
  mergeOverwrites: false,
};

export const manifestDialect = (releases: Releases): Dialect =>
  keepsText.in(releases) ? kustomizeDialect : kubectlDialect;
