import type { Scenario } from '../../engine/scenario.ts';
import { formatScenarioFile } from '../../scenario/file.ts';
import { encodeLink } from '../../scenario/link.ts';
import { LONGEST_LINK } from '../../scenario/link-length.ts';
import type { RedactedLine } from '../../scenario/redact.ts';
import { prepareShare, type Share } from '../../scenario/share.ts';
import type { TaskContext } from '../worker/protocol.ts';

/** How much the dialog lists. The rest is counted. */
const SHOWN = { files: 100, lines: 100, characters: 20_000, lineLength: 200 } as const;

export interface ShareChoices {
  readonly includeSecrets: boolean;
  readonly onlyContainer: boolean;
}

export interface SharedFile {
  readonly path: string;
  readonly size: number;
  /** The start of its text as it is shared. */
  readonly text: string;
}

/** A link, with what went into it. */
export interface SharePreview extends ShareChoices, Pick<Scenario, 'settings' | 'view' | 'redacted'> {
  /** Absent where no browser would open it. */
  readonly fragment?: string;
  readonly length: number;
  readonly files: readonly SharedFile[];
  readonly fileCount: number;
  readonly lines: readonly RedactedLine[];
  readonly redactedCount: number;
  /** The containers whose winners redaction changed. */
  readonly changed: readonly string[];
}

function prepare({ scenario, container }: TaskContext, { includeSecrets, onlyContainer }: ShareChoices): Share {
  const view = { ...scenario.view, ...(container && { container: container.id }) };
  return prepareShare({ ...scenario, view }, { includeSecrets, only: onlyContainer ? container?.id : undefined });
}

export function preview(context: TaskContext, choices: ShareChoices): SharePreview {
  const { scenario, lines: changedLines, buildEnv, changed } = prepare(context, choices);
  // The further lines of a long secret are left empty.
  const lines = changedLines.filter(({ text }) => text !== '');
  const { settings, view, redacted } = scenario;
  const fragment = encodeLink(scenario);
  const files = Object.entries(scenario.files);
  return {
    ...choices,
    fragment: fragment.length < LONGEST_LINK ? fragment : undefined,
    length: fragment.length,
    files: files
      .slice(0, SHOWN.files)
      .map(([path, text]) => ({ path, size: text.length, text: text.slice(0, SHOWN.characters) })),
    fileCount: files.length,
    lines: lines.slice(0, SHOWN.lines).map((line) => ({ ...line, text: line.text.slice(0, SHOWN.lineLength) })),
    redactedCount: lines.length + buildEnv.length,
    settings,
    view,
    redacted,
    changed,
  };
}

export const scenarioFile = (context: TaskContext, choices: ShareChoices): string =>
  formatScenarioFile(prepare(context, choices).scenario);

export { exported } from './export-task.ts';
