import { placeOf } from '../../engine/model/origin.ts';
import type { Container, Report } from '../../engine/report.ts';
import { type ExportFormat, type ExportOptions, exportTable } from '../../scenario/export/index.ts';
import type { TaskContext } from '../worker/protocol.ts';

export interface ExportChoices extends Required<ExportOptions> {
  readonly format: ExportFormat;
}

/** The table that is kept on screen during an error is of an earlier text, which the export must say. */
function withAge(container: Container, { containers, findings }: Report): Container {
  if (containers.includes(container)) return container;
  const error = findings.find(({ severity }) => severity === 'error');
  const stale = { ...(error && placeOf(error)), message: 'The files have an error, and this table is from before it.' };
  return { ...container, caveats: [stale, ...(container.caveats ?? [])] };
}

export function exported(
  { scenario, report, container }: TaskContext,
  choices: ExportChoices,
): ExportChoices & { text: string } {
  return {
    ...choices,
    text: container ? exportTable(scenario, withAge(container, report), choices.format, choices) : '',
  };
}
