import { ASCII_NAME, matchEnd } from './lex.ts';
import { PipelineParser } from './parse-pipeline.ts';
import type { Command, Pipeline, Variable } from './tree.ts';

const SPACE = '[ \\t\\r\\n]';
const FIELDS = String.raw`(?:\.[A-Za-z_]\w*)`;
const STRING = String.raw`"[^"\\\n]*(?:\\[nt"\\][^"\\\n]*)*"|\x60[^\x60]*\x60`;
const TERM = String.raw`${FIELDS}+|\.|\$\w*${FIELDS}*|${STRING}|[a-z]\w*|0|[1-9]\d{0,17}`;
const GAP = String.raw`${SPACE}*\|${SPACE}*(?!true|false|nil)(?=[a-z])|${SPACE}+|(?=[)}])`;

const operands = (depth: number): string =>
  `(?:(?:${TERM}${depth > 0 ? `|\\(${SPACE}*${operands(depth - 1)}\\)${FIELDS}*` : ''})(?:${GAP}))+`;

/** Matches only what the parser accepts, provided that its variables exist and its words are no keywords. */
const ACTION = new RegExp(
  `(${SPACE}*(?:(if|with|range)${SPACE}+)?)(?:(\\$\\w+) := )?(?!end\\b|else\\b)${operands(3)}(?=\\}\\}|(?<=${SPACE})-\\}\\})`,
  'y',
);
const BETWEEN_NAMES = new RegExp(String.raw`(?:[^"\x60.$a-z}]|\.[\w.]*|${STRING})*`, 'y');

/** A longer one could exhaust the matcher's stack. */
const LONGEST_TEXT = 2 ** 20;

/** An action of a usual form, which is a pipeline or opens a branch. */
export interface EverydayAction {
  readonly keyword: 'if' | 'with' | 'range' | undefined;
  /** The variable that it declares. */
  readonly declares: string | undefined;
  /** The range of its pipeline, up to the closing braces. */
  readonly start: number;
  readonly end: number;
}

/** The action whose opening braces end at `offset`, where one match can tell that its syntax is right. */
export function everydayAction(text: string, offset: number): EverydayAction | undefined {
  ACTION.lastIndex = offset;
  const match = text.length <= LONGEST_TEXT && ACTION.exec(text);
  if (!match) return undefined;
  const keyword = match[2] as EverydayAction['keyword'];
  return { keyword, declares: match[3], start: offset + (match[1] as string).length, end: ACTION.lastIndex };
}

/** Where the next variable or word of an everyday action begins, or else its closing braces. */
export const nameStart = (text: string, offset: number): number => matchEnd(BETWEEN_NAMES, text, offset);
export const nameEnd = (text: string, start: number): number => matchEnd(ASCII_NAME, text, start + 1);

/** A pipeline that is known to have no fault. It is parsed when it first runs, which most of a chart never does. */
export class LazyPipeline implements Pipeline {
  readonly type = 'pipeline';
  readonly assigns = false;
  readonly start: number;
  readonly end: number;
  readonly variables: readonly Variable[];
  readonly #text: string;
  /** The variables that it reads. */
  readonly #reads: Variable[];
  #commands: readonly Command[] | undefined;

  constructor(text: string, { start, end }: EverydayAction, variables: readonly Variable[], reads: Variable[]) {
    this.start = start;
    this.end = end;
    this.variables = variables;
    this.#text = text;
    this.#reads = reads;
  }

  get commands(): readonly Command[] {
    this.#commands ??= new PipelineParser(this.#text, this.#reads, this.start).pipeline('command', '}}').commands;
    return this.#commands;
  }
}
