import { type ParseErrorCode, printParseErrorCode, visit } from 'jsonc-parser';
import { LIMITS } from '../limits.ts';
import type { Node, ScalarValue } from '../model/node.ts';
import type { SourceText } from '../model/origin.ts';
import { type Document, type Repeat, setLast, Unreadable } from './document.ts';

interface Open {
  readonly start: number;
  readonly keyStart: number | undefined;
  readonly children: Map<string, Node> | Node[];
  key?: string;
  nextKeyStart?: number;
}

/** Thrown to stop the visitor after one value, since kubectl accepts a row of them. */
const FINISHED = new Error('finished');

function parseValue(source: SourceText, offset: number): Document {
  const stack: Open[] = [];
  const repeats: Repeat[] = [];
  let root: Node | undefined;
  const add = (node: Node): void => {
    const parent = stack.at(-1);
    if (!parent) {
      root = node;
      throw FINISHED;
    }
    if (Array.isArray(parent.children)) parent.children.push(node);
    else setLast(parent.children, parent.key ?? '', node, repeats);
  };
  const fail = (kind: 'syntax' | 'limit', text: string, at: number, length: number): never => {
    throw new Unreadable({ kind, text, source, start: offset + at, end: offset + at + length });
  };
  const open = (at: number, children: Open['children']): void => {
    if (stack.length > LIMITS.nesting)
      fail('limit', `It nests deeper than the limit of ${LIMITS.nesting} levels.`, at, 1);
    stack.push({ start: offset + at, keyStart: stack.at(-1)?.nextKeyStart, children });
  };
  const close = (at: number): void => {
    const { start, keyStart, children } = stack.pop() as Open;
    const end = offset + at + 1;
    if (Array.isArray(children)) add({ type: 'list', source, start, end, keyStart, items: children });
    else add({ type: 'map', source, start, end, keyStart, entries: children });
  };
  try {
    visit(
      source.text.slice(offset),
      {
        onObjectBegin: (at) => open(at, new Map()),
        onArrayBegin: (at) => open(at, []),
        onObjectEnd: close,
        onArrayEnd: close,
        onObjectProperty: (key, at) => Object.assign(stack.at(-1) as Open, { key, nextKeyStart: offset + at }),
        onLiteralValue: (value: ScalarValue, at, length) => {
          const start = offset + at;
          const end = start + length;
          const keyStart = stack.at(-1)?.nextKeyStart;
          const text = typeof value === 'string' ? value : source.text.slice(start, end);
          const style = typeof value === 'string' ? 'double' : 'plain';
          add({ type: 'scalar', source, start, end, keyStart, value, text, style });
        },
        onError: (code: ParseErrorCode, at, length) => {
          const words = printParseErrorCode(code).replace(/(?<=.)[A-Z]/g, (letter) => ` ${letter.toLowerCase()}`);
          fail('syntax', `${words} in JSON.`, at, length);
        },
      },
      { disallowComments: true },
    );
  } catch (error) {
    if (error instanceof Unreadable) return { source, problem: error.problem, repeats };
    if (error !== FINISHED) throw error;
  }
  return { source, root, repeats };
}

/** Reads a row of JSON values, up to the first that is broken. */
export function parseJson(source: SourceText): Document[] {
  const documents: Document[] = [];
  const nextValue = /\S/g;
  for (let found = nextValue.exec(source.text); found; found = nextValue.exec(source.text)) {
    const document = parseValue(source, found.index);
    documents.push(document);
    if (!document.root) break;
    nextValue.lastIndex = document.root.end;
  }
  return documents;
}
