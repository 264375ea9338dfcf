import { resolve } from 'node:path';
import { isWithin } from '../../engine/model/paths.ts';
import { ValuesFiles } from '../../engine/query/unused-values.ts';
import { defaultEngine } from '../../engine/resolve.ts';
import type { Input } from './index.ts';
import { textOfBytes } from './reader.ts';

/** The text of a file of the scenario, or of one that the search of a folder passed over. */
export function textIn({ scenario, passedOver }: Input, name: string): string | undefined {
  const bytes = passedOver?.get(name);
  return Object.hasOwn(scenario.files, name) ? scenario.files[name] : bytes && textOfBytes(bytes);
}

export interface UnusedValues {
  readonly input: Input;
  /** As in the input's scenario. */
  readonly name: string;
}

/**
 * A chart by itself is rendered with its defaults, so `values-prod.yaml` would pass for checked, and its edit for no
 * change. This gives those of the values files that `isWanted` takes, with which no build of any input is made.
 */
export function unusedValuesIn(
  inputs: readonly Input[],
  isWanted: (name: string, input: Input) => boolean,
): UnusedValues[] {
  const found = new Map<string, UnusedValues>();
  const valuesFiles = new ValuesFiles(Object.assign({}, ...inputs.map(({ scenario }) => scenario.files)));
  for (const input of inputs) {
    for (const name of [...Object.keys(input.scenario.files), ...(input.passedOver?.keys() ?? [])])
      if (isWanted(name, input) && valuesFiles.has(name, textIn(input, name) ?? ''))
        found.set(resolve(input.pathOf(name)), { input, name });
  }
  for (const input of inputs) {
    for (const { path, role } of found.size > 0 ? defaultEngine.listInputs(input.scenario) : []) {
      // A template that works out a path for `.Files` may read any file of its chart.
      const isGuess = role === 'data' && valuesFiles.charts.some((chart) => isWithin(path, chart));
      if (!isGuess) found.delete(resolve(input.pathOf(path)));
    }
  }
  return [...found.values()];
}
