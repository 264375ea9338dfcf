/** A JSON string that also escapes what a terminal would obey or an editor would take for a line break. */
export const quoted = (text: string): string =>
  JSON.stringify(text).replace(
    /[\u007f-\u009f\u2028\u2029\u202a-\u202e\u2066-\u2069]/g,
    (character) => `\\u${character.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );

/** A code span, in which no markup, link or mention is live. Text that a span would blur is shown as a JSON string. */
export function code(text: string): string {
  const shown = /^$|^[\s"]|\s$|\s\s|[\p{Cc}\u2028\u2029\u202a-\u202e\u2066-\u2069]/u.test(text) ? quoted(text) : text;
  const longest = (shown.match(/`+/g) ?? []).reduce((most, run) => Math.max(most, run.length), 0);
  const [fence, pad] = ['`'.repeat(longest + 1), longest > 0 ? ' ' : ''];
  return fence + pad + shown + pad + fence;
}

/** A sentence that may hold the user's names. Each word that could be markup, a link or a mention becomes a code span. */
export const prose = (text: string): string =>
  text
    .trim()
    .split(/\s+/)
    .map((word) => {
      const [, opening = '', core = '', closing = ''] = /^(\(?)(.*?)([).,;:?]{0,3})$/su.exec(word) ?? [];
      const isPlain =
        /^(?:\p{L}[\p{L}\d’']*(?:-[\p{L}\d]+)*|\d[\d,]*|)$/u.test(core) && !/^gh-\d|^[\da-f]{7,}$/i.test(core);
      return isPlain ? word : opening + code(core) + closing;
    })
    .join(' ');
