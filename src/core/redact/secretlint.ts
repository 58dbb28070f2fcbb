import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { isPlaceholder } from "./placeholders.js";
import type { Span } from "./span.js";

/** The part of secretlint's rule interface that its scanners use. Its own engine is asynchronous. */
interface Scanner {
  meta: { id: string; type: string };
  create(
    context: { createTranslator(): () => undefined; report(finding: { range: Span }): void },
    options: object,
  ): { file(source: { content: string }): void };
}

/**
 * A literal without which a rule cannot match. Compiling a rule's pattern costs far more than looking for this.
 * A rule that is not listed here or below always runs.
 */
const TRIGGERS: Readonly<Record<string, string>> = {
  "1password": "ops_ey",
  anthropic: "sk-ant-",
  databricks: "dapi",
  docker: "dckr_pat_",
  figma: "figd_",
  github: "gh[pousr]_|github_pat_",
  gitlab: "glpat-",
  grafana: "glc_|glsa_",
  groq: "gsk_",
  "hashicorp-vault": "hv[sbr]\\.",
  huggingface: "hf_",
  linear: "lin_api_",
  notion: "ntn_",
  npm: "npm_",
  openai: "sk-",
  privatekey: "-----BEGIN",
  sendgrid: "SG\\.",
  shopify: "shp(?:pa|ca|at|ss)_",
  slack: "xox[bpaor]-|xapp-",
  vercel: "vc[piark]_",
};

export function* findSecretlintSecrets(text: string): Iterable<Span> {
  for (const rule of rules as unknown as Scanner[]) {
    const trigger = TRIGGERS[rule.meta.id.replace("@secretlint/secretlint-rule-", "")];
    if (!trigger || !new RegExp(trigger).test(text)) continue;
    const spans: Span[] = [];
    rule
      .create({ createTranslator: () => () => undefined, report: ({ range }) => spans.push(range) }, {})
      .file({ content: text });
    yield* spans.filter((span) => !isPlaceholder(text.slice(...span)));
  }
}
