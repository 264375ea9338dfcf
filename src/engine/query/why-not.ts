import type { Caveat } from '../model/caveat.ts';
import { placeOf, placeText } from '../model/origin.ts';
import { isWithin, joinPath } from '../model/paths.ts';
import { counted } from '../model/prose.ts';
import type { Container, Report } from '../report.ts';
import { caveatsAbout } from './caveats.ts';
import { mayWithhold } from './findings-about.ts';
import { chartHints, envKeyHints, hardCodedHints } from './hints/chart.ts';
import { type Hint, type HintKind, MOST_OF_A_KIND, type Question } from './hints/hint.ts';
import { keyHints } from './hints/keys.ts';
import { nameHints } from './hints/names.ts';
import { releaseHints } from './hints/releases.ts';
import { serviceHints } from './hints/services.ts';
import { mentionHints, textHints } from './hints/slips.ts';
import { labelOf } from './label.ts';

export type { Hint, HintKind } from './hints/hint.ts';

export interface WhyNot {
  readonly name: string;
  readonly isSet: boolean;
  /** One sentence. */
  readonly summary: string;
  /** The most telling first. For a name that is set, only what would override a text that a chart hard-codes. */
  readonly hints: readonly Hint[];
  /** What is lacking that could change the answer. */
  readonly caveats: readonly Caveat[];
}

/** The kinds of hint that point at the very name, in a place where it sets nothing for this container. */
const STANDING: ReadonlySet<HintKind> = new Set([
  'slip',
  'mention',
  'unreferenced',
  'inside-value',
  'other-namespace',
  'not-rendered',
]);
const CITING: ReadonlySet<HintKind> = new Set([...STANDING, 'lost', 'renamed']);

function lostHints({ container, name }: Question): Hint[] {
  const candidates = container.unset.find((row) => row.name === name)?.candidates ?? [];
  return candidates.slice(0, MOST_OF_A_KIND).map((candidate) => {
    const { source, fate, reason, cause, via } = candidate;
    const text =
      fate === 'skipped'
        ? `The reference to ${source} is skipped. ${reason}`
        : `The value from ${source}${cause && candidate.file ? `, at ${placeText(via && !candidate.holder ? via : candidate)},` : ''} is ${fate}. ${reason}`;
    return { ...(cause ?? placeOf(candidate) ?? via), kind: 'lost', text };
  });
}

function findingHints({ report, container, name }: Question): Hint[] {
  return report.findings
    .filter((finding) => finding.variable === name || mayWithhold(finding, container))
    .filter(({ containers }) => containers?.includes(container.id) ?? true)
    .slice(0, MOST_OF_A_KIND)
    .map((finding) => ({
      ...placeOf(finding),
      kind: 'finding',
      text: [finding.summary, finding.remedy].join(' ').trim(),
    }));
}

function containerHints({ report, container, name }: Question): Hint[] {
  const isSibling = ({ namespace, kind, workload, variant }: Container): boolean =>
    namespace === container.namespace &&
    kind === container.kind &&
    workload === container.workload &&
    variant === container.variant;
  const others = report.containers
    .flatMap((other) => {
      const row = other.ownEnv.find((each) => each.name === name && !each.link);
      return row ? [{ other, row }] : [];
    })
    .sort((a, b) => Number(isSibling(b.other)) - Number(isSibling(a.other)));
  return others.slice(0, MOST_OF_A_KIND).map(({ other, row }, index) => {
    const more = index === MOST_OF_A_KIND - 1 ? others.length - MOST_OF_A_KIND : 0;
    const where = isSibling(other)
      ? `It is set in container ${other.container} of the same pod, but containers do not share their variables.`
      : `It is set in ${labelOf(other)}.`;
    const text = more > 0 ? `${where} It is also set in ${counted(more, 'more container')}.` : where;
    return {
      ...(row.winner.via ?? placeOf(row.winner)),
      kind: 'other-container',
      text,
      variable: name,
      container: other.id,
    };
  });
}

function openHints({ container, name }: Question): Hint[] {
  return container.openSources
    .filter(({ prefix }) => name.startsWith(prefix) && name !== prefix)
    .slice(0, MOST_OF_A_KIND)
    .map((open) => ({
      ...placeOf(open),
      kind: 'not-provided',
      text:
        open.file === undefined
          ? open.reason
          : `${open.reason} ${open.reason.includes(open.source) ? 'It' : open.source} sets this name if it has the key ${name.slice(open.prefix.length)}.`,
    }));
}

/** Those that no source with unknown keys stands for. */
function caveatHints({ container }: Question, caveats: readonly Caveat[]): Hint[] {
  const isTold = ({ file, line }: Caveat): boolean =>
    container.openSources.some((open) => open.file === file && open.line === line);
  return caveats
    .filter((caveat) => !isTold(caveat))
    .slice(0, MOST_OF_A_KIND)
    .map((caveat) => ({ ...placeOf(caveat), kind: 'not-provided', text: caveat.message }));
}

/** True for a variable whose name differs only in what is easily overlooked. */
const isNamesake = ({ kind, variable }: Hint, name: string): boolean =>
  kind === 'spelling' && variable?.trim().toUpperCase() === name.toUpperCase();

function nearCause(name: string, hints: readonly Hint[]): string | undefined {
  const placed = hints.filter(({ file }) => file !== undefined);
  const namesake = placed.find((hint) => isNamesake(hint, name));
  if (namesake) return `${name} is not set: ${placeText(namesake)} spells it ${JSON.stringify(namesake.variable)}.`;
  const other = placed.find(({ kind }) => kind === 'other-container');
  return other && `${name} is not set in this container: ${placeText(other)} sets it for another.`;
}

function summaryOf(name: string, isLost: boolean, isOpen: boolean, isPartial: boolean): string {
  if (isOpen)
    return `${name} is not set in the files that are at hand, but a source whose keys are unknown may set it.`;
  if (isPartial) return `${name} is not set as far as the files tell, but they do not tell all.`;
  return isLost
    ? `${name} is offered to this container, and never arrives.`
    : `Nothing in the files sets ${name} in this container.`;
}

function imageHints({ container }: Question): Hint[] {
  const isGiven = container.layers.some(({ layer }) => layer === 'image');
  const image = container.image ? `Image ${container.image}` : 'The image';
  const text = isGiven
    ? 'The image’s entrypoint may still set it, or a base image that its file does not cover.'
    : `${image} may still set it with ENV. Add its Dockerfile, or the output of docker inspect, to see.`;
  return [{ kind: 'image', text }];
}

/** A value that was lost is a known cause, and a slip the likeliest one, wherever it was found. */
const rankOf = ({ kind }: Hint): number => (kind === 'lost' ? 0 : kind === 'slip' ? 1 : 2);

/** Says why a container does not get a variable of this name. */
export function whyNot(report: Report, container: Container, name: string): WhyNot {
  const row = container.env.find((each) => each.name === name);
  const caveats = caveatsAbout(container, name);
  const question = { report, container, name };
  if (row) {
    const hints = hardCodedHints(report, container, row.winner);
    const fixed = hints.length > 0 ? ' The chart hard-codes it, so no value changes it.' : '';
    return { name, isSet: true, summary: `${name} is set, by ${row.winner.source}.${fixed}`, hints, caveats };
  }
  const chart = chartHints(question);
  const lost = lostHints(question);
  const open = openHints(question);
  const unknown = caveatHints(question, caveats);
  const likely = [
    ...lost,
    ...mentionHints(question, 'slips'),
    ...chart.hints.filter(({ kind }) => kind !== 'switched-off'),
    ...(lost.length > 0 || chart.hints.some(({ kind }) => kind !== 'switched-off') ? [] : findingHints(question)),
    ...chart.hints.filter(({ kind }) => kind === 'switched-off'),
    ...nameHints(question),
    ...keyHints(question),
    ...(lost.length > 0 ? [] : serviceHints(question)),
    ...containerHints(question),
    ...releaseHints(question),
  ];
  const isCited = chart.hints.length > 0 || likely.some(({ kind }) => CITING.has(kind));
  const others = isCited ? [] : mentionHints(question, 'others');
  const isPlaced =
    isCited || others.length > 0 || likely.some((hint) => hint.variable?.endsWith(name) || isNamesake(hint, name));
  const elsewhere = isPlaced ? others : textHints(question);
  const ordered = [...likely, ...elsewhere].sort((a, b) => rankOf(a) - rankOf(b));
  const hints = [...ordered, ...open, ...unknown, ...(isCited ? [] : envKeyHints(question)), ...imageHints(question)];
  // Text of another build says less than a container of this one that has the variable.
  const isAstray = ({ kind, file = '' }: Hint): boolean =>
    kind === 'mention' &&
    report.builds.length > 1 &&
    file !== container.file &&
    !isWithin(joinPath('', file), joinPath('', report.build.folder)) &&
    likely.some((hint) => hint.kind === 'other-container');
  const cited = ordered.find((hint) => STANDING.has(hint.kind) && hint.file !== undefined && !isAstray(hint));
  const cause =
    chart.summary ??
    (cited ? `${name} stands at ${placeText(cited)}, and does not count there.` : nearCause(name, ordered));
  const summary =
    cause && lost.length === 0
      ? `${cause}${open.length + unknown.length > 0 ? ' What the files lack may still set it.' : ''}`
      : summaryOf(name, lost.length > 0, open.length > 0, unknown.length > 0);
  return { name, isSet: false, summary, hints, caveats };
}
