import type { Container } from '../../engine/report.ts';
import type { Scenario } from '../../engine/scenario.ts';
import { maskContainer } from '../mask.ts';
import { toDotenv, toShell } from './assignments.ts';
import { toJson } from './json.ts';
import { toMarkdown } from './markdown.ts';

const WRITERS = { markdown: toMarkdown, dotenv: toDotenv, shell: toShell, json: toJson } as const;

export type ExportFormat = keyof typeof WRITERS;

export interface ExportOptions {
  /** Leaves secret values in. Default: false. */
  readonly includeSecrets?: boolean;
}

/** One container's table as text. `scenario` is the one that it was resolved from; it shows what is secret. */
export function exportTable(
  scenario: Scenario,
  container: Container,
  format: ExportFormat,
  options: ExportOptions = {},
): string {
  return WRITERS[format](options.includeSecrets ? container : maskContainer(container, scenario));
}
