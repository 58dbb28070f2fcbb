import { createRequire } from "node:module";
import { isPlaceholder } from "./placeholders.js";
import type { Span } from "./span.js";

/** A rule passes its translator the text that it found, under a name of its choosing. */
type Details = Record<string, string>;

interface Finding {
  message: Details;
  range: Span;
}

/** The scanners use only this part of secretlint's rule interface. They are synchronous, and its own engine is not. */
interface Rule {
  meta: { id: string };
  create(
    context: { createTranslator(): (id: string, details: Details) => Details; report(finding: Finding): void },
    options: object,
  ): { file(source: { content: string }): void };
}

/**
 * Each rule of the preset has a trigger, which all its matches contain. Two rules are left out: `filter-comments`,
 * which lets a comment switch scanning off, and `gcp`, which only looks at files.
 */
export const TRIGGERS: Readonly<Record<string, RegExp>> = {
  "1password": /ops_ey/,
  anthropic: /sk-ant-api/,
  aws: /(?:SECRET|[Ss]ecret)_?(?:ACCESS|[Aa]ccess)/,
  basicauth: /:\/\/[\w-]+:[\w-]+@/,
  "database-connection-string": /(?:sqlx?|gres|db|srv):\/\/[^\s/@]{1,301}@/,
  databricks: /dapi[\dA-Fa-f]{8}/,
  docker: /dckr_pat_/,
  figma: /figd_/,
  github: /gh[pousr]_|github_pat_/,
  gitlab: /glpat-/,
  grafana: /glc_|glsa_/,
  groq: /gsk_/,
  "hashicorp-vault": /hv[sbr]\./,
  huggingface: /hf_[A-Za-z]{34}/,
  linear: /lin_api_/,
  notion: /ntn_/,
  npm: /npm_\w{36}|x-oauth-basic/,
  openai: /T3BlbkFJ/,
  privatekey: /PRIVATE KEY/,
  sendgrid: /SG\.\w{16}/,
  shopify: /shp(?:pa|ca|at|ss)_/,
  slack: /xox[bpaor]-|xapp-|hooks\.slack/,
  vercel: /vc[piark]_/,
};
const ANY_TRIGGER = new RegExp(
  Object.values(TRIGGERS)
    .map(({ source }) => source)
    .join("|"),
);

/** Slack's pattern keeps a backtracking entry per character, so rules see overlapping windows, not megabytes. */
const WINDOW = 65_536;
/** The overlap is longer than the longest match, a private key of 10,000 characters. */
const OVERLAP = 12_288;

const URL_PASSWORD = /^([^/]*\/\/[^:/]*:)([^@]+)@/;
const ONLY_WORDS = /^[a-z]+(?:[-_][a-z]{1,12})+$/;

/** secretlint's recommended rules get no file name, so none of them opens a file. */
export function* findSecretlintSecrets(text: string): Iterable<Span> {
  for (let offset = 0; offset === 0 || offset + OVERLAP < text.length; offset += WINDOW - OVERLAP) {
    const content = text.slice(offset, offset + WINDOW);
    if (!ANY_TRIGGER.test(content)) continue;
    for (const rule of loadRules()) {
      if (!TRIGGERS[rule.meta.id.replace("@secretlint/secretlint-rule-", "")]?.test(content)) continue;
      for (const finding of run(rule, content)) {
        const span = secretOf(finding, content);
        if (span) yield [offset + span[0], offset + span[1]];
      }
    }
  }
}

let rules: Rule[] | undefined;

/** The build fills in the path of the preset's own bundle. */
declare const SECRETLINT_RULES_FILE: string | undefined;

/**
 * The preset loads only when a trigger matches, since merely parsing it costs a hook more than running all our own
 * rules.
 */
function loadRules(): Rule[] {
  const preset =
    typeof SECRETLINT_RULES_FILE === "string" ? SECRETLINT_RULES_FILE : "@secretlint/secretlint-rule-preset-recommend";
  rules ??= createRequire(import.meta.filename)(preset).rules as Rule[];
  return rules;
}

function run(rule: Rule, content: string): Finding[] {
  const findings: Finding[] = [];
  rule
    .create({ createTranslator: () => (_id, details) => details, report: (finding) => findings.push(finding) }, {})
    .file({ content });
  return findings;
}

/** Some rules report a whole URL, and some a range that starts at the name before the secret. */
function secretOf({ message, range }: Finding, content: string): Span | undefined {
  const reported = content.slice(...range);
  // A webhook's URL is found by our own rule too, which keeps the host.
  if (message.URL || ONLY_WORDS.test(reported)) return undefined;
  if (message.URI || message.CREDENTIAL) {
    const [, head = "", password = ""] = URL_PASSWORD.exec(reported) ?? [];
    const start = range[0] + head.length;
    return isPlaceholder(password) ? undefined : [start, start + password.length];
  }
  const secret = message.KEY ?? message.TOKEN;
  if (secret?.length !== reported.length) return range;
  const start = content.indexOf(secret, range[0]);
  return isPlaceholder(secret) && /\W/.test(secret) ? undefined : [start, start + secret.length];
}
