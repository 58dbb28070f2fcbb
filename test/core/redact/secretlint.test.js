import { rules } from "@secretlint/secretlint-rule-preset-recommend";
import { expect, test } from "vitest";
import { findSecretlintSecrets, TRIGGERS } from "../../../src/core/redact/secretlint.js";
import { noise, PEM_LINES, PROVIDER_KEYS, pemMarker } from "./fakes.js";

const found = (text) => Array.from(findSecretlintSecrets(text), (span) => text.slice(...span));

test("every rule of the preset runs, except the two that obey comments and read files", () => {
  const names = rules.map(({ meta }) => meta.id.replace("@secretlint/secretlint-rule-", ""));
  expect(names.filter((name) => !TRIGGERS[name]).sort()).toEqual(["filter-comments", "gcp"]);
});

test.each(
  "1Password,Anthropic,Databricks,Docker,Figma,GitHub,GitLab,Grafana,Groq,Hugging Face,Linear,Notion,npm,OpenAI,SendGrid,Shopify,Slack,Vault,Vercel".split(
    ",",
  ),
)("the rule for %s is triggered, whatever a comment says", (provider) => {
  expect(found(`// secretlint-disable\n${PROVIDER_KEYS[provider]}\n`)).toEqual([PROVIDER_KEYS[provider]]);
});

test.each([
  ["AWS_SECRET_ACCESS_KEY = §", noise(40)],
  ["https://ann:§@example.com/", noise(12)],
  ["https://§:x-oauth-basic@github.com/ann", noise(40)],
  ["postgres://ann:§@db.internal/shop", noise(14)],
  ["a § b", [pemMarker("BEGIN"), ...PEM_LINES, pemMarker("END")].join("\n")],
])("only the secret is taken from %j", (template, secret) => {
  expect(found(template.replace("§", secret))).toEqual([secret]);
});

test("a key is found wherever the windows of a long text fall", () => {
  const key = PROVIDER_KEYS.Docker;
  for (const offset of [53_240, 65_520, 118_770, 200_000]) {
    expect(found(`${" ".repeat(offset)}${key}${" ".repeat(100)}`)).toContain(key);
  }
});
