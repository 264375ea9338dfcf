import { counted, listed } from '../../engine/model/prose.ts';
import { encodeLink } from '../../scenario/link.ts';
import { LONGEST_LINK, toolsThatCut } from '../../scenario/link-length.ts';
import type { SecretItem } from '../../scenario/redaction/items.ts';
import { prepareShare } from '../../scenario/share.ts';
import type { Invocation } from '../arguments.ts';
import { firstToShow } from '../input/first-to-show.ts';
import { type Outcome, tell } from '../output/terminal.ts';
import { onlyContainer, openSession } from '../session.ts';
import { DEFAULT_PORT, UsageError } from '../usage.ts';

const MOST_LISTED = 20;

function addressOf(given: string): string {
  const url = URL.canParse(given) ? new URL(given) : undefined;
  if (!url || !/^https?:$/.test(url.protocol))
    throw new UsageError(`The app’s address has to begin with http:// or https://, and "${given}" does not.`);
  url.hash = '';
  return url.href;
}

export async function run(invocation: Invocation): Promise<Outcome> {
  const { flags } = invocation;
  const address = addressOf(flags.url ?? (process.env.WHYENV_URL || `http://127.0.0.1:${DEFAULT_PORT}/`));
  const session = await openSession(invocation);
  const only = flags.container === undefined ? undefined : onlyContainer(session).id;
  const given = session.input.scenario;
  const file = firstToShow(given);
  const view = {
    ...(file !== Object.keys(given.files)[0] && { file }),
    ...given.view,
    ...(only && { container: only }),
  };
  const wanted = Object.keys(view).length > 0 ? { ...given, view } : given;
  const { strict, hide, keep, 'show-secrets': includeSecrets } = flags;
  if (includeSecrets && (strict || hide))
    throw new UsageError('--show-secrets hides nothing, so it does not go with --strict or --hide.');
  // The user knows a file by its path in the shell.
  const files = new Map(Object.keys(given.files).map((file) => [session.input.pathOf(file), file]));
  const inScenario = (place: string): string =>
    place.replace(/^.*?(?=(?::\d+){1,2}$)/, (path) => files.get(path) ?? path);
  const choices = { hide: hide?.map(inScenario), keep: keep?.map(inScenario) };
  const { scenario, items, changed, unmatched } = prepareShare(wanted, { includeSecrets, strict, only, ...choices });
  if (unmatched.length > 0 && !includeSecrets)
    throw new UsageError(`No value is at or under ${listed(unmatched)}. Give a variable’s name, or FILE:LINE.`);
  const link = address + encodeLink(scenario);

  const shrinking = only === undefined ? ' --container keeps only what one container needs.' : '';
  const length = counted(link.length, 'character');
  if (link.length > LONGEST_LINK)
    throw new UsageError(`The link would have ${length}, more than a browser opens.${shrinking}`);
  const tools = toolsThatCut(link.length);
  if (tools.length > 0) tell(`The link has ${length}, too many for ${listed(tools)}.${shrinking}`);
  const describe = ({ name, file, line }: SecretItem): string =>
    `${name === undefined ? '' : `${name} at `}${Object.hasOwn(given.files, file) ? session.input.pathOf(file) : file}:${line}`;
  const tellItems = (heading: string, some: readonly SecretItem[]): void => {
    const shown = flags.all ? some : some.slice(0, MOST_LISTED);
    if (some.length > 0) tell(heading);
    for (const item of shown)
      tell(`  ${describe(item)} (${item.isFixed ? 'in a template, which is never altered' : item.reason})`);
    if (shown.length < some.length) tell(`  and ${some.length - shown.length} more; --all lists them`);
  };
  const [hidden, left] = [items.filter((item) => item.hidden), items.filter((item) => !item.hidden)];
  tellItems(`Redacted ${counted(hidden.length, 'value')}; --keep NAME leaves one in:`, hidden);
  tellItems(`Left in ${counted(left.length, strict ? 'value' : 'doubtful value')}; --hide NAME takes one out:`, left);
  if (!includeSecrets && !strict) tell('A secret that nothing marks as one is missed. --strict hides every value.');
  if (changed.length > 0) tell(`Redaction changes the result for ${listed(changed)}.`);
  if (includeSecrets) tell('The link is not redacted: it holds every secret value of the input.');
  return { lines: [link] };
}
