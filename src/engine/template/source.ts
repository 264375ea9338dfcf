import type { SourceText, Span } from '../model/origin.ts';
import { countLines } from '../read/documents.ts';
import { piecesOf, type Str } from './datum.ts';
import { byteLength } from './go/bytes.ts';
import type { Body, Range } from './syntax/tree.ts';
import { type Piece, PieceIndex } from './traced-text.ts';

/** The text that a template was parsed from: a file, or a string that `tpl` was given. */
export class TemplateSource {
  readonly name: string;
  readonly text: string;
  readonly file: SourceText | undefined;
  readonly #index: PieceIndex | undefined;

  constructor(name: string, from: SourceText | Str) {
    this.name = name;
    this.text = 'kind' in from ? from.value : from.text;
    this.file = 'kind' in from ? undefined : from;
    this.#index = 'kind' in from ? new PieceIndex(piecesOf(from)) : undefined;
  }

  /** For a string: the pieces that a range of it has. */
  piecesIn({ start, end }: Range): Piece[] {
    return this.#index?.slice(start, end) ?? [];
  }

  /** Where a range stands in the files. For a string that is mostly the values line which holds it. */
  spanOf(range: Range): Span | undefined {
    if (this.file) return { source: this.file, start: range.start, end: range.end };
    const first = this.piecesIn(range).find((each) => each.text !== '');
    return first?.role === 'copy' ? first.at : (first?.of?.node ?? first?.at);
  }

  lineAt(offset: number): number {
    return 1 + countLines(this.text.slice(0, offset));
  }

  /** Go's `name:line:column`, which counts bytes from 0. */
  locationAt(offset: number): string {
    const lineStart = offset === 0 ? 0 : this.text.lastIndexOf('\n', offset - 1) + 1;
    return `${this.name}:${this.lineAt(offset)}:${byteLength(this.text.slice(lineStart, offset))}`;
  }
}

export interface Template {
  readonly name: string;
  readonly body: Body;
  readonly source: TemplateSource;
}

/** Templates by name. Those that a `tpl` string defines are seen only while it runs. */
export interface TemplateNames {
  get(name: string): Template | undefined;
}
