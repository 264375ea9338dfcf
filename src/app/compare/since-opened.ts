import { placeOf } from '../../engine/model/origin.ts';
import { counted, listed } from '../../engine/model/prose.ts';
import {
  type Change,
  type Diff,
  diff,
  hasChanges,
  type IdleEdit,
  type ValuesChange,
} from '../../engine/query/diff/index.ts';
import { type Scenario, withBuild } from '../../engine/scenario.ts';
import { sameFiles, textOf } from '../state/files.ts';
import { loadBuilders } from '../worker/builders.ts';
import type { TaskContext } from '../worker/protocol.ts';
import type { Block, CompareLine, Summary } from './lines.ts';
import type { Earlier } from './opened.ts';

const NO_LINKS: Block['links'] = { count: 0, list: () => [] };

function changeLine(each: Change | ValuesChange): CompareLine {
  const { name, change, before, after, secret, causes, dependsOn } = each;
  const notes = [
    dependsOn && `That depends on ${listed(dependsOn)}.`,
    'restarts' in each && each.restarts === false && 'This restarts no pod, so running pods keep the old value.',
  ];
  return {
    type: 'change',
    name,
    verdict: dependsOn ? 'unsure' : change,
    cells: [
      before === undefined ? undefined : { value: before, secret },
      after === undefined ? undefined : { value: after, secret },
    ],
    reason: notes.filter(Boolean).join(' '),
    causes,
  };
}

function idleLine({ side, file, line, name, reason, misses, reachesOthers }: IdleEdit): CompareLine {
  const verdict = reachesOthers ? `does not reach ${listed(misses.map(({ container }) => container))}` : 'does nothing';
  const text = `Your edit ${name ? `of ${name} ` : ''}${verdict}. ${reason}`;
  return { type: 'note', tone: 'warning', text, at: side === 'after' ? { file, line } : undefined };
}

function blocksOf(found: Diff, hasBuilds: boolean): Block[] {
  const byPlace = new Map<string, (Change | ValuesChange)[]>();
  const placeText = (each: { build: string } & ({ container: string } | { release: string })): string =>
    `${hasBuilds ? `${each.build}: ` : ''}${('release' in each ? `${each.release}/values` : each.container).replaceAll('/', ' / ')}`;
  const wholes = new Map(found.containers.map((each) => [placeText(each), each]));
  for (const place of wholes.keys()) byPlace.set(place, []);
  for (const each of [...found.changes, ...found.arguments, ...found.values])
    if (!byPlace.get(placeText(each))?.push(each)) byPlace.set(placeText(each), [each]);
  return Array.from(byPlace, ([place, changes]): Block => {
    const whole = wholes.get(place);
    const isLink = (each: Change | ValuesChange): boolean => 'link' in each && each.link === true;
    const [own, links] = [changes.filter((each) => !isLink(each)), changes.filter(isLink)];
    const text = whole && `It ${whole.message}`;
    const isGrave = whole?.after !== undefined && whole.after !== 'starts';
    return {
      heading: {
        type: 'container',
        labels: [place, place],
        statuses: [whole?.before, whole?.after],
        statusReason: isGrave ? text : undefined,
        ...(!isGrave && (whole?.change === 'unknown-sources' ? { doubt: text } : { aside: text })),
        ...(changes.some((each) => 'release' in each) && {
          doubt: 'Its chart is not among the files, so its containers are not known.',
        }),
      },
      lines: own.map(changeLine),
      links: { count: links.length, list: () => links.map(changeLine) },
      isQuiet: !whole && own.length === 0,
    };
  });
}

/** Both scenarios choose every build or, for a chart, the one on screen with its values. */
function diffSince(opened: Scenario, { scenario, report }: TaskContext): Diff {
  const { build, builds } = report;
  if (build.builder === 'helm') {
    const before = opened.settings?.helmArgs
      ? opened
      : { ...opened, settings: withBuild(opened.settings ?? {}, build) };
    return diff(before, { ...scenario, settings: withBuild(scenario.settings ?? {}, build) }, { includeSecrets: true });
  }
  const everyBuild = (each: Scenario): Scenario => ({
    ...each,
    settings: withBuild(each.settings ?? {}, { settings: {} }),
  });
  const wanted = builds.some(({ id }) => id === build.id)
    ? undefined
    : [build, ...builds].map(({ settings }) => settings);
  return diff(everyBuild(opened), everyBuild(scenario), { includeSecrets: true, builds: wanted });
}

/** What the edits since the files were opened do, in every build. */
export async function compareSinceOpened(context: TaskContext, { files, settings }: Earlier): Promise<Summary> {
  const now = context.scenario.files;
  const opened = {
    settings,
    files: Object.fromEntries(files.map(([path, text]) => [path, text ?? textOf(now, path) ?? ''])),
  };
  await loadBuilders(opened);
  const found = diffSince(opened, context);
  const { compared, skipped, failed } = found.builds;
  const blocks = blocksOf(found, compared.length + skipped.length > 1);
  const notes: CompareLine[] = [
    ...found.idleEdits.map(idleLine),
    ...found.findings.new.map(
      (each) => ({ type: 'note', tone: each.severity, text: `New: ${each.summary}`, at: placeOf(each) }) as const,
    ),
    ...found.findings.mended.map((each) => ({ type: 'note', tone: 'info', text: `Mended: ${each.summary}` }) as const),
  ];
  const changing = blocks.filter(({ isQuiet }) => !isQuiet).length;
  const isEdited = !sameFiles(opened.files, now) || hasChanges(found);
  const caveats = found.caveats.map(({ side, message, ...place }) => ({
    ...(side === 'after' && placeOf(place)),
    message,
  }));
  const nothing =
    failed.length > 0 ? 'What changes is not known.' : `No ${caveats.length > 0 ? 'known ' : ''}environment changes.`;
  return {
    labels: ['as opened', 'now'],
    boundaries: [],
    failures: [],
    caveats,
    summary:
      changing > 0
        ? `${counted(changing, 'container')} ${changing === 1 ? 'changes' : 'change'}.`
        : blocks.length > 0
          ? 'Only Service links change.'
          : nothing,
    empty: isEdited
      ? `Your edits change no variable, command or args${caveats.length > 0 ? ', as far as is known' : ''}.`
      : 'Edit a file, and this lists all that the edit changes.',
    isNarrowed: false,
    blocks: [{ lines: notes, links: NO_LINKS, isQuiet: false }, ...blocks],
  };
}
