import type { SourceText } from '../model/origin.ts';
import { isBlank, type Line, withoutTalk } from './talk.ts';
import { isAbovePrompt, isProgramMessage, isPrompt, promptBeforeCommand } from './terminal-lines.ts';

/** The manifests in text from a terminal or a chat, and what stood around them. */
export interface Pasted {
  /** Each keeps the lines and columns that it has in the file. */
  readonly pieces: readonly SourceText[];
  /** Each kind of text that was set aside, in words, with the first line that has it. */
  readonly setAside: ReadonlyMap<string, number>;
  /** The release's, where Helm's output names it. */
  readonly namespace?: string;
  /** A line of a heredoc on which the shell would expand a `$`. */
  readonly expandedAt?: number;
}

export const INDENT = 'the indent of every line';

const FENCE = /^( *)(`{3,}|~{3,}|\{(?:code|noformat)(?::[^}]*)?\})(.*)$/;
/** In a chat, a fence may open behind some words and close in front of others. */
const FENCE_IN_SENTENCE = /^([^\s`][^`]*```)(?=(?:apiVersion|kind): )/;
const PRINTS_MANIFESTS =
  /\b(?:cat|type) [^<>]| (?:-o|--output)[ =]?(?:yaml|json)\b|\bhelm (?:template|get|install|upgrade)\b/;
const HEREDOC = /<<-? ?(['"\\]?)([A-Za-z_]\w*)['"]?(?= |$)/;
const HELM_SECTION = /^(HOOKS|MANIFEST|(?:USER-SUPPLIED|COMPUTED) VALUES):\s*$/;
const TYPE_FIELD = /^[ >]*"?(?:apiVersion|kind)"?:/;
const MANIFEST_FIELD =
  /^[\s>-]*"?(?:apiVersion|kind|containers|env|envFrom|image|valueFrom|value|configMapRef|secretRef)"?:|^\s*\{.*"kind"/;

const indentOf = ({ text }: Line): number => text.search(/[^ ]/);

const isManifest = (lines: readonly Line[]): boolean => lines.some(({ text }) => MANIFEST_FIELD.test(text));

class PasteReader {
  readonly setAside = new Map<string, number>();
  namespace: string | undefined;
  expandedAt: number | undefined;

  #note(what: string, line: Line | undefined): void {
    if (line && !this.setAside.has(what)) this.setAside.set(what, line.number);
  }

  /** Takes off what all lines begin with: spaces, or the `>` of a quotation. */
  #unindented(lines: readonly Line[]): readonly Line[] {
    const [first, ...others] = lines.filter((line) => !isBlank(line));
    if (!first) return [];
    const cut = (width: number, what: string, spared?: Line): Line[] => {
      this.#note(what, spared ? others[0] : first);
      return lines.map((line) => ({
        ...line,
        text: line === spared ? line.text.trimStart() : line.text.slice(width),
        indent: line.indent + width,
      }));
    };
    if ([first, ...others].every(({ text }) => /^>(?: |$)/.test(text)))
      return this.#unindented(cut(2, 'the > of a quotation'));
    const tabs = /^\t*/.exec(first.text)?.[0] ?? '';
    if (tabs && others.every(({ text }) => text.startsWith(tabs))) return cut(tabs.length, INDENT);
    const width = others.reduce((least, line) => Math.min(least, indentOf(line)), Number.POSITIVE_INFINITY);
    if (indentOf(first) > 0 && width > 0) return cut(Math.min(indentOf(first), width), INDENT);
    // A selection that begins at the first letter lacks the first line's indent.
    const isCutShort = width > 0 && others.length > 0 && /^apiVersion: *\S/.test(first.text);
    return isCutShort ? cut(width, INDENT, first) : lines;
  }

  /** The insides of the fences. One that is indented below a manifest's top level is a part of some value. */
  #fenced(lines: readonly Line[]): (readonly Line[])[] {
    const top = lines.reduce(
      (least, line) => (TYPE_FIELD.test(line.text) ? Math.min(least, indentOf(line)) : least),
      80,
    );
    const blocks: Line[][] = [];
    const prose: Line[] = [];
    let open: Line[] | undefined;
    for (const line of lines) {
      const lead = open ? undefined : FENCE_IN_SENTENCE.exec(line.text)?.[1];
      const [, indent = '', fence, rest = ''] = FENCE.exec(lead ? line.text.slice(lead.length - 3) : line.text) ?? [];
      const isFence = fence !== undefined && indent.length <= (open || top < 80 ? top : 0);
      const closed = open && !isFence ? /^(\s*[^`\s][^`]*)```(?: [^`]*)?$/.exec(line.text)?.[1] : undefined;
      if (!isFence && (closed === undefined || FENCE.test(line.text))) (open ?? prose).push(line);
      else if (open) {
        if (closed !== undefined) open.push({ ...line, text: closed });
        open = undefined;
      } else {
        this.#note('Markdown fences', line);
        // In a chat the text begins right behind the fence.
        open = /^\w+: /.test(rest) ? [{ ...line, text: rest }] : [];
        blocks.push(open);
      }
    }
    if (blocks.length === 0) return [lines];
    // A copy that missed the opening fence has its manifests in front of the only one.
    if (!isManifest(blocks.flat())) return [prose];
    this.#note(
      'the text around them',
      prose.find((line) => !isBlank(line)),
    );
    return blocks;
  }

  /** Cuts at prompts, and leaves out what programs print beside their output. A heredoc is a block of its own. */
  #withoutShell(lines: readonly Line[]): (readonly Line[])[] {
    const blocks: Line[][] = [[]];
    let heredoc: { end: string; expands: boolean } | undefined;
    let isContinued = false;
    let prompt = '';
    const last = lines.findLastIndex((line) => !isBlank(line));
    for (const [index, line] of lines.entries()) {
      const { text } = line;
      if (heredoc) {
        const own = text.replace(/^(?:\w+ )?heredoc> ?/, '');
        if (own.replace(/^> /, '').trim() === heredoc.end) {
          heredoc = undefined;
          blocks.push([]);
          continue;
        }
        if (heredoc.expands && /(?<!\\)\$[({\w]/.test(own)) this.expandedAt ??= line.number;
        const indent = line.indent + text.length - own.length;
        blocks.at(-1)?.push({ ...line, indent, text: heredoc.expands ? own.replace(/\\([$`\\])/g, '$1') : own });
        continue;
      }
      const isCommand: boolean =
        isContinued ||
        isPrompt(text) ||
        (prompt !== '' && text.trimEnd() === prompt) ||
        (/^[a-z][^:]*<</.test(text) && HEREDOC.test(text)) ||
        /^(?:sudo |cat |tee |kubectl |helm |kustomize |oc |k |#!\/|set -)/.test(text);
      if (isCommand) prompt = promptBeforeCommand(text) ?? prompt;
      isContinued = isCommand && text.endsWith('\\');
      const [, quote, end] = (isCommand && HEREDOC.exec(text)) || [];
      if (end) heredoc = { end, expands: !quote };
      if (isProgramMessage(text)) this.#note('a program’s messages', line);
      else if (isCommand || isAbovePrompt(text, lines[index + 1]?.text)) {
        this.#note(end ? 'a heredoc’s first and last lines' : 'a shell’s prompt or command', line);
        blocks.push([]);
      } else if (prompt.length > 1 && text.trimEnd().endsWith(prompt) && index === last) {
        // A file that lacks its last newline has the next prompt on its last line.
        blocks.at(-1)?.push({ ...line, text: text.trimEnd().slice(0, -prompt.length) });
      } else blocks.at(-1)?.push(line);
    }
    return blocks;
  }

  /** A chart's notes often show a fenced or piped manifest of their own, so they go before fences and heredocs are read. */
  #withoutNotes(lines: readonly Line[]): readonly Line[] {
    const manifest = lines.findIndex(({ text }) => /^MANIFEST:\s*$/.test(text));
    if (manifest < 0 || lines.slice(0, manifest).some(({ text }) => FENCE.exec(text)?.[1] === '')) return lines;
    let isInNotes = false;
    return lines.filter(({ text }, index) => {
      if (index > manifest && /^NOTES:\s*$/.test(text)) isInNotes = true;
      else if (isPrompt(text) && PRINTS_MANIFESTS.test(text)) isInNotes = false;
      return !isInNotes;
    });
  }

  /** Of `helm install --dry-run` and `helm get all`, only the hooks and the manifest are objects. */
  #withoutHelmSections(lines: readonly Line[]): (readonly Line[])[] {
    if (!lines.some(({ text }) => /^(?:MANIFEST|HOOKS):\s*$/.test(text))) return [lines];
    this.#note(
      'Helm’s status, values and notes',
      lines.find((line) => !isBlank(line)),
    );
    const blocks: Line[][] = [];
    let section = '';
    for (const line of lines) {
      const next = HELM_SECTION.exec(line.text)?.[1];
      section = next ?? section;
      if (next) blocks.push([]);
      else if (section === 'HOOKS' || section === 'MANIFEST') blocks.at(-1)?.push(line);
      else if (section === '') this.namespace ??= /^NAMESPACE: (\S+)/.exec(line.text)?.[1];
    }
    return blocks;
  }

  #withoutTalk(lines: readonly Line[]): (readonly Line[])[] {
    const { blocks, first } = withoutTalk(lines);
    this.#note('the text around them', first);
    return first ? blocks.map((block) => this.#unindented(block)) : [lines];
  }

  read(lines: readonly Line[]): (readonly Line[])[] {
    const blocks = this.#fenced(this.#withoutNotes(this.#unindented(lines)))
      .flatMap((block) => this.#withoutShell(this.#withoutNotes(this.#unindented(block))))
      .flatMap((block) => this.#withoutHelmSections(this.#unindented(block)))
      .flatMap((block) => (isManifest(block) ? this.#withoutTalk(block) : [block]));
    for (const block of blocks) {
      if (!isManifest(block))
        this.#note(
          'other output',
          block.find((line) => !isBlank(line)),
        );
    }
    return blocks.filter(isManifest);
  }
}

function pieceOf(file: string, lines: readonly Line[]): SourceText {
  const { number: firstLine = 1 } = lines[0] ?? {};
  const texts = Array.from({ length: (lines.at(-1)?.number ?? 0) - firstLine + 1 }, () => '');
  for (const { number, text } of lines) texts[number - firstLine] = text;
  return {
    file,
    text: `${texts.join('\n')}\n`,
    firstLine,
    indent: lines.findLast((line) => !isBlank(line))?.indent || undefined,
  };
}

/** Undefined where there is nothing to set aside, or nothing else. */
export function readPasted({ file, text }: SourceText): Pasted | undefined {
  const reader = new PasteReader();
  const lines = text.replace(/\n$/, '').split('\n');
  const blocks = reader.read(lines.map((each, index) => ({ text: each, number: index + 1, indent: 0 })));
  const { setAside, namespace, expandedAt } = reader;
  if (setAside.size === 0 || blocks.length === 0) return undefined;
  return { pieces: blocks.map((block) => pieceOf(file, block)), setAside, namespace, expandedAt };
}
