export const UPPER = "ABCDEFGHIJKLMNOPQRSTUVWXYZ";
export const LETTERS = UPPER + UPPER.toLowerCase();
export const DIGITS = "0123456789";
export const ALPHANUMERIC = LETTERS + DIGITS;
export const HEX = `${DIGITS}abcdef`;

/** The same random-looking characters on every run, so that no key-shaped literal has to be committed. */
export function noise(length, alphabet = ALPHANUMERIC, seed = length) {
  let state = seed + 7919;
  return Array.from({ length }, () => {
    state = (state * 48_271) % 2_147_483_647;
    return alphabet[state % alphabet.length];
  }).join("");
}

const base64url = (value) => Buffer.from(JSON.stringify(value)).toString("base64url");

export const PROVIDER_KEYS = {
  "1Password": `ops_${btoa(JSON.stringify({ secretKey: noise(120) }))}`,
  Anthropic: `sk-ant-api03-${noise(93)}AA`,
  "Anthropic OAuth": `sk-ant-oat01-${noise(60)}`,
  "AWS key id": `AKIA${noise(16, UPPER + DIGITS)}`,
  Databricks: `dapi${noise(32, HEX)}`,
  DigitalOcean: `dop_v1_${noise(64, HEX)}`,
  Docker: `dckr_pat_${noise(27)}`,
  Figma: `figd_${noise(40)}`,
  GitHub: `ghp_${noise(36)}`,
  "GitHub, cut short": `ghp_${noise(24)}`,
  "GitHub, fine-grained": `github_pat_${noise(22)}_${noise(59)}`,
  GitLab: `glpat-${noise(20)}`,
  Google: `AIza${noise(35)}`,
  "Google OAuth": `ya29.${noise(80)}`,
  Grafana: `glsa_${noise(32)}_${noise(8, HEX)}`,
  Groq: `gsk_${noise(52)}`,
  "Hugging Face": `hf_${noise(34, LETTERS)}`,
  JWT: `${base64url({ alg: "HS256" })}.${base64url({ sub: "1" })}.${noise(43)}`,
  Linear: `lin_api_${noise(40)}`,
  Notion: `ntn_${noise(11, DIGITS)}${noise(35)}`,
  npm: `npm_${noise(36)}`,
  OpenAI: `sk-${noise(20)}${btoa("OpenAI")}${noise(20)}`,
  "OpenAI project": `sk-proj-${noise(40)}_${noise(60)}`,
  PyPI: `pypi-Ag${noise(70)}`,
  SendGrid: `SG.${noise(22)}.${noise(43)}`,
  Shopify: `shpat_${noise(32, HEX)}`,
  Slack: `xoxb-${noise(12, DIGITS)}-${noise(13, DIGITS)}-${noise(24)}`,
  Stripe: `sk_live_${noise(24)}`,
  "Stripe webhook": `whsec_${noise(32)}`,
  Vault: `hvs.${noise(95)}`,
  Vercel: `vcp_${noise(40)}`,
};

export const pemMarker = (edge, kind = "RSA ") => `-----${edge} ${kind}PRIVATE KEY-----`;
export const PEM_LINES = [`MI${noise(62)}`, noise(64, ALPHANUMERIC, 1), noise(64, ALPHANUMERIC, 2), `${noise(10)}==`];
