import type { Container } from '../../engine/report.ts';
import type { Scenario } from '../../engine/scenario.ts';
import { maskContainer } from '../mask.ts';
import { toDotenv, toShell } from './assignments.ts';
import { toJson } from './json.ts';
import { toMarkdown } from './markdown.ts';
import { portableRows } from './table.ts';

const WRITERS = { markdown: toMarkdown, dotenv: toDotenv, shell: toShell, json: toJson } as const;

export type ExportFormat = keyof typeof WRITERS;

export interface ExportOptions {
  /** Leaves secret values in. Default: false. */
  readonly includeSecrets?: boolean;
  /** Leaves out the runtime's variables and the Service links, as for a local run. Default: false. */
  readonly ownOnly?: boolean;
}

/** One container's table as text. The container's own marks say what is secret. */
export function exportTable(
  _scenario: Scenario,
  container: Container,
  format: ExportFormat,
  options: ExportOptions = {},
): string {
  const shown = options.includeSecrets ? container : maskContainer(container);
  return WRITERS[format](
    options.ownOnly
      ? { container: shown, rows: portableRows(shown), omitted: 'the runtime’s variables and the Service links' }
      : { container: shown, rows: shown.env },
  );
}
