import type { Scenario } from '../../engine/scenario.ts';
import { formatScenarioFile } from '../../scenario/file.ts';
import { encodeLink } from '../../scenario/link.ts';
import { LONGEST_LINK } from '../../scenario/link-length.ts';
import type { SecretItem } from '../../scenario/redaction/items.ts';
import { prepareShare, type Share } from '../../scenario/share.ts';
import type { TaskContext } from '../worker/protocol.ts';

/** How much the dialog lists. The rest is counted. */
const SHOWN = { files: 100, items: 200, characters: 20_000 } as const;

export interface ShareChoices {
  readonly includeSecrets: boolean;
  readonly onlyContainer: boolean;
  readonly strict?: boolean;
  /** The items that the reader has switched, by id: true to hide one. */
  readonly switched?: readonly (readonly [string, boolean])[];
  /** True for a scenario that began as a lesson, whose values are made up. */
  readonly isLesson?: boolean;
}

export interface SharedFile {
  readonly path: string;
  readonly size: number;
  /** The start of its text as it is shared. */
  readonly text: string;
}

export interface ShownItems {
  readonly items: readonly SecretItem[];
  readonly total: number;
}

/** A link, with what went into it. */
export interface SharePreview extends Pick<Scenario, 'settings' | 'view' | 'redacted'> {
  readonly choices: ShareChoices;
  /** Absent where no browser would open it. */
  readonly fragment?: string;
  readonly length: number;
  readonly files: readonly SharedFile[];
  readonly fileCount: number;
  /** What is hidden unless the reader says otherwise, and what is left in unless they do. */
  readonly hidden: ShownItems;
  readonly left: ShownItems;
  /** The containers whose winners redaction changed. */
  readonly changed: readonly string[];
}

async function prepare({ scenario, container }: TaskContext, choices: ShareChoices): Promise<Share> {
  const { includeSecrets, onlyContainer, strict, switched = [], isLesson } = choices;
  const view = { ...scenario.view, ...(container && { container: container.id }) };
  const idsOf = (isHidden: boolean): string[] => switched.flatMap(([id, hides]) => (hides === isHidden ? [id] : []));
  const lessons = isLesson && !strict && !includeSecrets ? await import('../../lessons/made-up-values.ts') : undefined;
  const madeUp = lessons?.madeUpValues(scenario) ?? [];
  const only = onlyContainer ? container?.id : undefined;
  const share = prepareShare(
    { ...scenario, view },
    { includeSecrets, strict, only, hide: idsOf(true), keep: [...idsOf(false), ...madeUp] },
  );
  return { ...share, items: share.items.filter(({ id }) => !madeUp.includes(id)) };
}

export async function preview(context: TaskContext, choices: ShareChoices): Promise<SharePreview> {
  const { scenario, items, changed } = await prepare(context, choices);
  const { settings, view, redacted } = scenario;
  const fragment = encodeLink(scenario);
  const files = Object.entries(scenario.files);
  const listOf = (isHidden: boolean): ShownItems => {
    const all = items.filter(({ isHiddenByDefault }) => isHiddenByDefault === isHidden);
    return { items: all.slice(0, SHOWN.items), total: all.length };
  };
  return {
    choices,
    fragment: fragment.length < LONGEST_LINK ? fragment : undefined,
    length: fragment.length,
    files: files
      .slice(0, SHOWN.files)
      .map(([path, text]) => ({ path, size: text.length, text: text.slice(0, SHOWN.characters) })),
    fileCount: files.length,
    hidden: listOf(true),
    left: listOf(false),
    settings,
    view,
    redacted,
    changed,
  };
}

export const scenarioFile = async (context: TaskContext, choices: ShareChoices): Promise<string> =>
  formatScenarioFile((await prepare(context, choices)).scenario);

export { exported } from './export-task.ts';
