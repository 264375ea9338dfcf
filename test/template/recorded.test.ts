import { expect, test } from 'vitest';
import { TemplateError } from '../../src/engine/template/error.ts';
import { builtinFunctions } from '../../src/engine/template/functions/builtins.ts';
import { helmFunctions, helmMessage } from '../../src/engine/template/functions/helm.ts';
import { recordedValues, recordings, render } from './render.ts';

function answerOf(template, release) {
  try {
    const { text, pieces } = render(template, recordedValues, release).output;
    expect(pieces.map((piece) => piece.text).join('')).toBe(text);
    return { output: text };
  } catch (error) {
    if (!(error instanceof TemplateError)) throw error;
    return { error: helmMessage(error, release) };
  }
}

test.each(recordings.map(({ template, answers }) => [template, answers]))('as helm does: %j', (template, answers) => {
  for (const { helm, ...answer } of answers) expect(answerOf(template, helm[0])).toEqual(answer);
});

test('every function has a recording', () => {
  const used = new Set(recordings.flatMap(({ template }) => template.match(/\w+/g) ?? []));
  const names = Object.keys({ ...builtinFunctions, ...helmFunctions({ release: '4.2.0' }) });
  expect(names.filter((name) => !used.has(name))).toEqual([]);
});
