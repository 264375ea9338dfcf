import { encodeBase64 } from '../../../model/base64.ts';
import type { SourceText } from '../../../model/origin.ts';
import { baseName } from '../../../model/paths.ts';
import type { Releases } from '../../../model/release.ts';
import {
  type Datum,
  type Dict,
  dict,
  type Method,
  type Methods,
  str,
  stringList,
  textDatum,
  typed,
} from '../../../template/datum.ts';
import { CallError } from '../../../template/error.ts';
import { printYaml } from '../../../template/print-yaml.ts';
import { copiedText, sliceText } from '../../../template/traced-text.ts';
import { globMatcher } from '../chart/glob.ts';
import { packageOf } from './capabilities.ts';

const byName = (call: (name: string) => Datum): Method => ({
  parameters: 'string',
  call: (name) => call(String(name?.value)),
});

const contentOf = (source: SourceText | undefined): Datum => (source ? textDatum(copiedText(source)) : str(''));

function yamlOf(datum: Datum): Datum {
  const printed = printYaml(datum);
  return textDatum(sliceText(printed, 0, printed.text.replace(/\n$/, '').length));
}

/** `.Files`. */
export function filesDatum(files: ReadonlyMap<string, SourceText>): Datum {
  const bytesOf = (source: SourceText | undefined): Datum => typed(contentOf(source), '[]uint8');
  const asMap = (encode: (source: SourceText) => Datum): Method => ({
    parameters: '',
    call: () => yamlOf(dict(Array.from(files, ([path, source]) => [baseName(path), encode(source)]))),
  });
  const methods: Methods = {
    Get: byName((path) => contentOf(files.get(path))),
    GetBytes: byName((path) => bytesOf(files.get(path))),
    Lines: byName((path) => {
      const source = files.get(path);
      if (!source?.text) return stringList([]);
      const lines = Array.from(source.text.matchAll(/[^\n]*\n|[^\n]+/g), ({ 0: line, index }) =>
        textDatum(copiedText(source, index, index + line.replace(/\n$/, '').length)),
      );
      return { ...stringList([]), value: lines };
    }),
    Glob: byName((pattern) => {
      const matches = globMatcher(pattern, true);
      return filesDatum(new Map([...files].filter(([path]) => matches?.(path) ?? true)));
    }),
    AsConfig: asMap(contentOf),
    AsSecrets: asMap((source) => str(encodeBase64(source.text), { from: [contentOf(source)] })),
  };
  return dict(
    Array.from(files, ([path, source]) => [path, bytesOf(source)]),
    'engine.files',
    methods,
  );
}

/** A map as Helm's own type `Values`, which `.Values` and `.` are. `readAll` is told of one that is used whole. */
export function valuesDatum(map: Dict, releases: Releases, read: (datum: Datum, isWhole: boolean) => void): Dict {
  const follow = (path: string): Datum | undefined =>
    path.split('.').reduce<Datum | undefined>((parent, key) => {
      const child = parent?.kind === 'map' ? parent.value.get(key) : undefined;
      if (child) read(child, false);
      return child;
    }, map);
  return typed(map, `${packageOf(releases)}.Values`, {
    AsMap: { parameters: '', call: () => map },
    YAML: {
      parameters: '',
      call() {
        read(map, true);
        return textDatum(printYaml(map));
      },
    },
    Table: byName((path) => {
      const table = follow(path);
      if (table?.kind !== 'map') throw new CallError(`"${path}" is not a table`);
      return valuesDatum(table, releases, read);
    }),
    PathValue: byName((path) => {
      const value = follow(path);
      if (!value || value.kind === 'map') throw new CallError(`"${path}" is not a value`);
      return value;
    }),
  });
}
