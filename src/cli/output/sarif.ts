import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Location, Log, Result } from 'sarif';
import type { Caveat } from '../../engine/model/caveat.ts';
import { type Finding, listRules, type Severity } from '../../engine/model/finding.ts';
import { placeOf } from '../../engine/model/origin.ts';
import { version } from '../help.ts';
import type { Input } from '../input/index.ts';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' } as const satisfies Record<Severity, Result.level>;

const uriOf = (path: string): string =>
  isAbsolute(path) ? pathToFileURL(path).href : path.split(sep).map(encodeURIComponent).join('/');

/** Code scanning drops a result without a location, so one about the whole input gets the first file. */
function locationsOf({ scenario, pathOf }: Input, finding: Finding | Caveat): Location[] {
  const at = placeOf(finding);
  const file = at?.file ?? Object.keys(scenario.files)[0];
  const region = at && { startLine: at.line, startColumn: at.column, endLine: at.endLine, endColumn: at.endColumn };
  return file === undefined ? [] : [{ physicalLocation: { artifactLocation: { uri: uriOf(pathOf(file)) }, region } }];
}

/** In a SARIF message, [text](target) is a link. */
const messageOf = ({ message }: Finding | Caveat): { text: string } => ({
  text: message.replace(/\[([^[\]]*)\](?=\()/g, '\\[$1\\]'),
});

/** The findings as SARIF 2.1.0. Fixes are left out, since their text may be a secret's. */
export function toSarif(input: Input, findings: readonly Finding[], caveats: readonly Caveat[]): Log {
  const rules = listRules();
  const indexes = new Map(rules.map(({ name }, index) => [name, index]));
  const driver = {
    name: 'whyenv',
    version: version(),
    rules: rules.map(({ name, severity, about }) => ({
      id: name,
      shortDescription: { text: about },
      defaultConfiguration: { level: LEVELS[severity] },
    })),
  };
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: indexes.get(finding.rule),
    level: LEVELS[finding.severity],
    message: messageOf(finding),
    locations: locationsOf(input, finding),
  }));
  const toolExecutionNotifications = caveats.map((caveat) => ({
    level: 'note' as const,
    message: messageOf(caveat),
    locations: locationsOf(input, caveat),
  }));
  const invocations = caveats.length > 0 ? [{ executionSuccessful: true, toolExecutionNotifications }] : undefined;
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', invocations, results }],
  };
}
