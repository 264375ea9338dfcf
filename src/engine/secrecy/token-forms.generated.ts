// Made by scripts/generate-token-forms.mjs from @secretlint/secretlint-rule-preset-recommend 10.2.2
// (MIT licence, copyright azu). Do not edit.

export const SECRETLINT_FORMS: readonly RegExp[] = [
  /\b(?:A3T[A-Z0-9]|AKIA|AGPA|AIDA|AROA|AIPA|ANPA|ANVA|ASIA)[A-Z0-9]{16}\b/,
  /npm_[A-Za-z0-9_]{36}/,
  /\b(?:xoxb|xoxp|xapp|xoxa|xoxo|xoxr)-(?:\d-)?(?:[a-zA-Z0-9]{1,40}-)+[a-zA-Z0-9]{1,40}\b/,
  /sk-(?:proj|svcacct|admin)-(?:[A-Za-z0-9_-]{74}|[A-Za-z0-9_-]{58})T3BlbkFJ(?:[A-Za-z0-9_-]{74}|[A-Za-z0-9_-]{58})\b|sk-[a-zA-Z0-9]{20}T3BlbkFJ[a-zA-Z0-9]{20}/,
  /lin_api_[a-zA-Z0-9_]{32,128}/,
  /(?<![A-Za-z])SG\.\w{1,128}\.\w{1,128}(?:[-_]?)\w{1,128}/,
  /(?:shppa|shpca|shpat|shpss)_[a-zA-Z0-9]{32,64}/,
  /(?:ghp|gho|ghu|ghs|ghr)_[A-Za-z0-9_]{36}/,
  /(?:github_pat)_[A-Za-z0-9_]{82}/,
  /ops_(?:ey[A-Za-z0-9+/=]{100,1280}fQ={0,2})/,
];
