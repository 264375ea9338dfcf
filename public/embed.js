// For a page that embeds whyenv. It keeps each embed as tall as its content, and in the page's theme.
(() => {
  const { origin } = new URL(document.currentScript.src);
  const embeds = () =>
    [...document.querySelectorAll('iframe')].filter(
      ({ src }) => src.startsWith(`${origin}/`) && /[?&]embed\b/.test(src),
    );

  // Docusaurus sets the first attribute, and Material for MkDocs the second.
  const THEME_ATTRIBUTES = ['data-theme', 'data-md-color-scheme'];
  const THEMES = { light: 'light', dark: 'dark', default: 'light', slate: 'dark' };

  function sendTheme(frame) {
    const theme = THEMES[document.body?.dataset.mdColorScheme ?? document.documentElement.dataset.theme];
    const isFixed = new URL(frame.src).searchParams.has('theme');
    if (theme && !isFixed) frame.contentWindow?.postMessage({ type: 'whyenv:theme', theme }, '*');
  }

  addEventListener('message', (event) => {
    if (event.origin !== origin || event.data?.type !== 'whyenv:height') return;
    const frame = embeds().find(({ contentWindow }) => contentWindow === event.source);
    if (!frame) return;
    frame.style.height = `${Number(event.data.height)}px`;
    sendTheme(frame);
  });

  new MutationObserver(() => embeds().forEach(sendTheme)).observe(document.documentElement, {
    attributeFilter: THEME_ATTRIBUTES,
    subtree: true,
  });

  // An embed that loaded before this script has already reported its height once.
  for (const frame of embeds()) frame.contentWindow?.postMessage({ type: 'whyenv:measure' }, '*');
})();
