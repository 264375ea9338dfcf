import { isAbsolute, sep } from 'node:path';
import { pathToFileURL } from 'node:url';
import type { Location, Log, ReportingDescriptor, Result } from 'sarif';
import type { Caveat } from '../../engine/model/caveat.ts';
import { type Finding, listRules, type RuleInfo, type Severity } from '../../engine/model/finding.ts';
import { HELM_ARGS } from '../../engine/model/helm-summary.ts';
import { type Origin, placeOf } from '../../engine/model/origin.ts';
import type { Verdict } from '../check/verdict.ts';
import { version } from '../help.ts';

const LEVELS = { error: 'error', warning: 'warning', info: 'note' } as const satisfies Record<Severity, Result.level>;

const MEANINGS: Readonly<Record<Severity, string>> = {
  error: 'This is usually an error: something is not built, applied or started.',
  warning: 'This is usually a warning: the container starts, with a value that its author will not expect.',
  info: 'This is usually a note, which needs no change.',
};

const withoutTicks = (markdown: string): string => markdown.replaceAll('`', '');

function descriptorOf({ name, severity, about, help }: RuleInfo): ReportingDescriptor {
  const full = `${about} ${MEANINGS[severity]}`;
  const markdown = [
    `${about} ${help}`,
    `To accept one finding, put \`# whyenv-ignore: ${name}\` above its line. To change the level of all, set \`${name}\` to \`off\`, \`info\`, \`warning\` or \`error\` under \`rules\` in \`.whyenv.yaml\`.`,
  ].join('\n\n');
  return {
    id: name,
    shortDescription: { text: about },
    fullDescription: { text: withoutTicks(full), markdown: full },
    help: { text: withoutTicks(markdown), markdown },
    defaultConfiguration: { level: LEVELS[severity] },
  };
}

const uriOf = (path: string): string =>
  isAbsolute(path) ? pathToFileURL(path).href : path.split(sep).map(encodeURIComponent).join('/');

/** Code scanning drops a result without a location, so one about the whole input or a flag gets the first file. */
function locationsOf(located: Partial<Origin>, firstFile: string | undefined): Location[] {
  const at = located.file === HELM_ARGS ? undefined : placeOf(located);
  const file = at?.file ?? firstFile;
  const region = at && { startLine: at.line, startColumn: at.column, endLine: at.endLine, endColumn: at.endColumn };
  return file === undefined ? [] : [{ physicalLocation: { artifactLocation: { uri: uriOf(file) }, region } }];
}

/** In a SARIF message, [text](target) is a link. */
const messageOf = ({ message }: Finding | Caveat): { text: string } => ({
  text: message.replace(/\[([^[\]]*)\](?=\()/g, '\\[$1\\]'),
});

/** The findings as SARIF 2.1.0. Fixes are left out, since their text may be a secret's. */
export function toSarif({ findings, caveats, files }: Verdict): Log {
  const rules = listRules();
  const indexes = new Map(rules.map(({ name }, index) => [name, index]));
  const [firstFile] = Object.keys(files);
  const results = findings.map((finding) => ({
    ruleId: finding.rule,
    ruleIndex: indexes.get(finding.rule),
    level: LEVELS[finding.severity],
    message: messageOf(finding),
    locations: locationsOf(finding, firstFile),
    relatedLocations: finding.related
      ?.flatMap((place) => locationsOf(place, undefined))
      .map((location, id) => ({ id, ...location })),
  }));
  const toolExecutionNotifications = caveats.map((caveat) => ({
    level: 'note' as const,
    message: messageOf(caveat),
    locations: locationsOf(caveat, firstFile),
  }));
  const invocations = caveats.length > 0 ? [{ executionSuccessful: true, toolExecutionNotifications }] : undefined;
  const driver = { name: 'whyenv', version: version(), rules: rules.map(descriptorOf) };
  return {
    $schema: 'https://json.schemastore.org/sarif-2.1.0.json',
    version: '2.1.0',
    runs: [{ tool: { driver }, columnKind: 'utf16CodeUnits', invocations, results }],
  };
}
