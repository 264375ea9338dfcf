import type { Plugin } from 'vite';

const TEXT = String.raw`(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")`;
const RULE = new RegExp(String.raw`(defineRule\(\s*${TEXT},\s*${TEXT}),\s*${TEXT},\s*${TEXT}`, 'g');

/** The site shows findings and never lists the rules, so it downloads no rule's description or help. */
export const withoutRuleTexts = (): Plugin => ({
  name: 'without-rule-texts',
  apply: 'build',
  enforce: 'pre',
  transform: {
    filter: { code: 'defineRule(' },
    handler: (code) => ({ code: code.replace(RULE, "$1, '', ''"), map: null }),
  },
});
