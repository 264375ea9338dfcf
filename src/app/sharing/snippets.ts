export const markdownLink = (app: string, fragment: string): string => `[Open in whyenv](<${app}${fragment}>)`;

/** The script is optional: it makes the frame as tall as its content. */
export const embedSnippet = (app: string, fragment: string): string =>
  [
    `<iframe src="${app}?embed${fragment}" title="whyenv" width="100%" height="560" loading="lazy" allow="clipboard-write" style="border: 0"></iframe>`,
    `<script src="${new URL('embed.js', app).href}" async></script>`,
  ].join('\n');
