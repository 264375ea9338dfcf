import { counted, listed } from '../../engine/model/prose.ts';
import { encodeLink } from '../../scenario/link.ts';
import { LONGEST_LINK, toolsThatCut } from '../../scenario/link-length.ts';
import { prepareShare } from '../../scenario/share.ts';
import type { Invocation } from '../arguments.ts';
import { type Outcome, tell } from '../output/terminal.ts';
import { onlyContainer, openSession } from '../session.ts';
import { DEFAULT_PORT, UsageError } from '../usage.ts';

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
  const wanted = only === undefined ? given : { ...given, view: { ...given.view, container: only } };
  const { scenario, lines, buildEnv, changed } = prepareShare(wanted, { includeSecrets: flags['show-secrets'], only });
  const link = address + encodeLink(scenario);

  const shrinking = only === undefined ? ' --container keeps only what one container needs.' : '';
  const length = counted(link.length, 'character');
  if (link.length > LONGEST_LINK)
    throw new UsageError(`The link would have ${length}, more than a browser opens.${shrinking}`);
  const tools = toolsThatCut(link.length);
  if (tools.length > 0) tell(`The link has ${length}, too many for ${listed(tools)}.${shrinking}`);
  if (lines.length + buildEnv.length > 0)
    tell(`Redacted ${counted(lines.length + buildEnv.length, 'line')} with secret values.`);
  if (changed.length > 0) tell(`Redaction changes the result for ${listed(changed)}.`);
  if (flags['show-secrets']) tell('The link is not redacted: it holds every secret value of the input.');
  return { lines: [link] };
}
