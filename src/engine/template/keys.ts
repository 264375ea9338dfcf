import { type Datum, type Str, str } from './datum.ts';
import { piece } from './traced-text.ts';

/** The key of a map entry as a string, placed where the values have it. */
export function keyOf(key: string, child: Datum): Str {
  return str(key, { pieces: [piece(key, 'key', undefined, child.node && { entry: child.node }, child.when)] });
}
