import { fixOf, replaceInside } from '../fixes/edits.ts';
import type { ContainerContext } from '../kubelet/context.ts';
import { entryFrom } from '../kubelet/meaning.ts';
import { defineRule, type Finding } from '../model/finding.ts';
import { textOf } from '../model/node.ts';
import { headOriginOf } from '../model/origin.ts';
import { listed } from '../model/prose.ts';
import type { Text } from './texts.ts';

const shellSyntax = defineRule(
  'shell-syntax',
  'warning',
  'A `${VAR}` or `$VAR` stands where no shell expands it.',
  'Write `$(VAR)`, unless the program expands the text itself.',
);
const lostDollar = defineRule(
  'lost-dollar',
  'warning',
  'The kubelet turns `$$` into one `$`.',
  'Write `$$$$` to keep two, or read the value from a Secret or ConfigMap, where nothing is expanded.',
);

/** A run of dollars, and the name in shell syntax that follows it. */
export const SHELL_REFERENCE = /(\$+)(?:\{([A-Za-z_]\w*)\}|([A-Za-z_]\w*))?/g;

function shellFindings(
  context: ContainerContext,
  { node, subject, variable, entry, isScript, isSecret }: Text,
): Finding[] {
  if (isScript || isSecret || !/\$[{A-Za-z_]/.test(textOf(node))) return [];
  const forms = new Map<string, string>();
  for (const [written, dollars, braced, bare] of textOf(node).matchAll(SHELL_REFERENCE)) {
    const name = braced ?? bare;
    const isSet = name && name !== variable && (context.defined.current(name) ?? context.links.byName.get(name));
    if (dollars === '$' && isSet) forms.set(written, name);
  }
  if (forms.size === 0) return [];
  const wanted = listed([...new Set(forms.values())].map((name) => `$(${name})`));
  const edits = [...forms].flatMap(([written, name]) =>
    replaceInside(
      node,
      new RegExp(`(?<!\\$)${written.replace(/[${}]/g, '\\$&')}${written.endsWith('}') ? '' : '\\b'}`, 'g'),
      `$(${name})`,
    ),
  );
  const areVisible = [...forms.values()].every((name) => !entry || !entryFrom(context, entry, name));
  return [
    shellSyntax({
      at: headOriginOf(node),
      summary: `${subject} keeps ${listed([...forms.keys()])} as written: Kubernetes expands only $(NAME), and no shell runs this text.`,
      remedy: `Unless the program expands it itself, write ${wanted}${areVisible ? '' : ', below the entry that defines it'}.`,
      variable,
      fixes: [areVisible ? fixOf(`Write ${wanted}`, ...edits) : undefined],
    }),
  ];
}

/** `$$(` and `$${` are escapes on purpose, as is `$$name` in a script, and four in a row come from someone who knows. */
const ACCIDENT = /(?<!\$)\$\$\$?(?![$({])/g;
const ACCIDENT_IN_SCRIPT = /(?<!\$)\$\$(?![$({\w@*#?!])/g;

function escapeFindings({ node, subject, variable, isScript }: Text): Finding[] {
  const pattern = isScript ? ACCIDENT_IN_SCRIPT : ACCIDENT;
  if (!textOf(node).includes('$$') || textOf(node).search(pattern) < 0) return [];
  return [
    lostDollar({
      at: headOriginOf(node),
      summary: `${subject} has $$, and the process gets one $ there: the kubelet reads $$ as an escape.`,
      remedy: `To keep two, write $$$$${variable ? ', or take the value from a Secret, which is never expanded' : ''}.`,
      variable,
      fixes: [fixOf('Keep every $', ...replaceInside(node, pattern, (dollars) => dollars + dollars))],
    }),
  ];
}

/** Dollar signs that mean something else to the kubelet than to their writer. */
export const dollarFindings = (context: ContainerContext, text: Text): Finding[] =>
  shellFindings(context, text).concat(escapeFindings(text));
