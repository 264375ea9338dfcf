import { relative, resolve, sep } from 'node:path';
import type { Finding, Severity } from '../../engine/model/finding.ts';
import { HELM_ARGS } from '../../engine/model/helm-summary.ts';
import { isLiveFile } from '../../engine/model/live.ts';
import { type Places, placeIn } from './pieces.ts';

const COMMANDS: Readonly<Record<Severity, string>> = { error: 'error', warning: 'warning', info: 'notice' };

/** GitHub Actions reads `%25`, `%0A` and their like, as in a URL. */
const asData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const asProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

/** A finding as a workflow command of GitHub Actions, which shows it at its line in a pull request. */
export function annotationOf(places: Places, finding: Finding): string {
  const { file, line, column, endLine, endColumn, rule, severity, message } = finding;
  const isOnDisk = file !== undefined && file !== HELM_ARGS && !isLiveFile(file);
  const path = isOnDisk && relative(process.env.GITHUB_WORKSPACE || '.', resolve(file)).replaceAll(sep, '/');
  // Columns are taken only within one line.
  const range = line === endLine ? { col: column, endColumn } : { endLine };
  const properties = Object.entries({ ...(path && { file: path, line, ...range }), title: `whyenv ${rule}` })
    .filter(([, value]) => value !== undefined)
    .map(([name, value]) => `${name}=${asProperty(String(value))}`);
  // The log shows the message alone.
  const text = [placeIn(places, finding), message].filter(Boolean).join(': ');
  return `::${COMMANDS[severity]} ${properties.join(',')}::${asData(text)}`;
}
