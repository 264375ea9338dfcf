import { splitHelmCommand } from '../../../engine/builders/helm/args/split-command.ts';
import { withBuild } from '../../../engine/scenario.ts';
import { isDisposable, replaceFiles } from '../../files/intake.ts';
import { useWorkbench } from '../../state/workbench.ts';
import { fitted } from './fit-paths.ts';

/** Builds what a helm command says. Returns false where the text holds none that renders a chart. */
export function takeHelmCommand(text: string): boolean {
  const args = splitHelmCommand(text);
  if (!args) return false;
  const { scenario, spare, change } = useWorkbench.getState();
  const title = 'Took the helm command';
  if (isDisposable(scenario.files)) replaceFiles(title, {}, { helmArgs: args });
  else {
    const helmArgs = fitted(args, scenario.files, spare);
    change(title, { ...scenario, settings: withBuild(scenario.settings ?? {}, { settings: { helmArgs } }) });
  }
  return true;
}
