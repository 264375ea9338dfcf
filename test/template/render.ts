import { readdirSync, readFileSync } from 'node:fs';
import { Caches } from '../../src/engine/model/caches.ts';
import { kubectlDialect } from '../../src/engine/read/dialect.ts';
import { parseYaml } from '../../src/engine/read/parse-yaml.ts';
import { dict, fromNode } from '../../src/engine/template/datum.ts';
import { helmFunctions, withoutNoValue } from '../../src/engine/template/functions/helm.ts';
import { Templates } from '../../src/engine/template/templates.ts';

const caches = new Caches();
const folder = new URL('./recorded/', import.meta.url);
const read = (name) => readFileSync(new URL(name, folder), 'utf8');

export const recordedValues = read('values.yaml');

export const recordings = readdirSync(folder)
  .filter((name) => name.endsWith('.jsonl'))
  .flatMap((name) =>
    read(name)
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line)),
  );

/** Renders one template as helm would, with `values` as the text of values.yaml. */
export function render(template, values = '{}', release = '4.2.0') {
  const { root } = parseYaml({ file: 'values.yaml', text: values, firstLine: 1 }, kubectlDialect);
  const templates = new Templates({ caches, functions: helmFunctions({ release }), missingKey: 'zero' });
  templates.add('c/templates/t', { file: 't.yaml', text: template, firstLine: 1 });
  const output = withoutNoValue(templates.render('c/templates/t', dict([['Values', fromNode(root)]])));
  return { output, usage: templates.usage };
}
