const SECRET = new RegExp(
  [
    /\b(?:sk-(?:ant-|proj-)?|gh[pousr]_|github_pat_|glpat-|xox[abprs]-|[sr]k_live_|AIza|npm_)(?=[\w-]*\d)[\w-]{20,}|\bAKIA[A-Z\d]{16}\b/,
    /(?<=hooks\.slack\.com\/services\/|discord(?:app)?\.com\/api\/webhooks\/)(?=[\w/-]*\d)[\w/-]{20,}/,
    /(?<=\bBearer |(?:KEY|TOKEN|SECRET|PASSWORD|[kK]ey|[tT]oken|[sS]ecret|[pP]assword)\\?["']?(?:=|: ?)\\?["']?)(?=[\w.+/-]*\d)(?=[\w.+/-]*[A-Za-z])\w[\w.+/-]{15,}/,
    /(?<=:\/\/[\w.-]{1,64}:)[^\s$@/"']{6,}(?=@)/,
  ]
    .map(({ source }) => source)
    .join("|"),
  "g",
);

export const hasSecret = (text: string): boolean => text.search(SECRET) >= 0;

const SECRET_NAME =
  /(^|_)(API_?KEY|KEY|TOKEN|PAT|SECRETS?|PASS(WORD|WD|PHRASE)?|PWD?|CREDENTIALS?|AUTH(ORIZATION)?|COOKIE|DSN|WEBHOOK)(_|$)|(PASSWORD|APIKEY)$/i;
/** A guard's settings often speak of secrets without being one. */
const ABOUT_SECRETS =
  /_(PATTERNS?|REGEXP?|GLOBS?|PATHS?|FILES?|DIRS?|NAMES?|MODE|TYPE|LIMIT|TTL|TIMEOUT|MS)$/i;
const SECRET_VALUES = [
  /\b(authorization|api-key|x-[\w-]*(key|token))\s*[:=]/i,
  /(password|pwd|secret|token|key|\bsig)=[^\s;&$]/i,
  /:\/\/[^\s/:@]*:[^\s/@]+@|:\/\/\S*webhook|PRIVATE KEY-----/i,
  /(?<![A-Za-z\d])(?=[A-Za-z]*\d)(?=\d*[A-Za-z])[A-Za-z\d]{24}/,
];

/**
 * By its value, or by its name unless the value is only a switch or a count. It errs towards yes,
 * since what is held back is reported.
 */
export const isSecretVariable = (name: string, value: string): boolean =>
  hasSecret(`${name}=${value}`) ||
  SECRET_VALUES.some((pattern) => pattern.test(value)) ||
  (SECRET_NAME.test(name) && !ABOUT_SECRETS.test(name) && !/^(\d{0,3}|true|false)$/i.test(value));

/** Keeps the text's length, so that columns still line up. */
export const redact = (text: string): string =>
  text.replace(SECRET, (secret) => "*".repeat(secret.length));
