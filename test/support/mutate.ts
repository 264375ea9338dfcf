import fc from 'fast-check';

const PIECES = [
  ...[
    '\n',
    ' ',
    '  ',
    '\n  ',
    '\n    ',
    '\t',
    ': ',
    ':',
    '- ',
    '-',
    ',',
    '#',
    ' #',
    '"',
    "'",
    "''",
    '\\',
    '\\n',
    '\\\n',
  ],
  ...[
    '[',
    ']',
    '{',
    '}',
    '[]',
    '{}',
    '|',
    '|-\n',
    '>\n',
    '&a ',
    '*a',
    '<<: ',
    '!!str ',
    '? ',
    '?',
    '%',
    '---\n',
    '...\n',
  ],
  ...['null', 'yes', '1', '$', '$(A)', '__proto__', 'constructor', 'é', '\u00a0', '😀', '\r\n', '\0'],
];

/** One small edit, such as a person makes while typing: a function from a text to the edited text. */
export const edit = fc
  .record({
    where: fc.noBias(fc.nat()),
    cut: fc.constantFrom(0, 0, 0, 1, 1, 2, 8, 40),
    piece: fc.constantFrom('', '', '', '', ...PIECES),
    kind: fc.constantFrom(
      'splice',
      'splice',
      'splice',
      'end of line',
      'end of line',
      'repeat line',
      'drop line',
      'truncate',
    ),
  })
  .map(({ where, cut, piece, kind }) =>
    Object.assign(
      (text) => {
        const at = where % (text.length + 1);
        const start = text.lastIndexOf('\n', at - 1) + 1;
        const end = text.indexOf('\n', at) + 1 || text.length;
        if (kind === 'truncate') return text.slice(0, at);
        if (kind === 'drop line') return text.slice(0, start) + text.slice(end);
        if (kind === 'repeat line') return text.slice(0, end) + text.slice(start);
        if (kind === 'end of line') return text.slice(0, end - 1) + piece + text.slice(end - 1);
        return text.slice(0, at) + piece + text.slice(at + cut);
      },
      { toString: () => JSON.stringify({ where, cut, piece, kind }) },
    ),
  );

/** Seeded, so that a failure repeats. Set SEED and RUNS to search further. */
export const seeded = (numRuns, seed = 7) => ({
  seed: Number(process.env.SEED ?? seed),
  numRuns: Number(process.env.RUNS ?? numRuns),
});
