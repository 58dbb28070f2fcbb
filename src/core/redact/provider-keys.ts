import { looksRandom } from "./randomness.js";
import { matchesOf } from "./scan.js";
import { type Span, spanOf } from "./span.js";

/**
 * Nothing else has these prefixes, so they count wherever they stand. Lengths are open, unlike secretlint's, since a
 * key that was cut short or has a suffix is still a leak. Each pattern ends in one open run, so a match never
 * backtracks far.
 */
const UNMISTAKABLE = [
  /gh[pousr]_[A-Za-z0-9]{20,}/,
  /github_pat_\w{22,}/,
  /gl(?:pat|dt|rt|ptt|cbt|soat|oas|agent)-[\w-]{20}[\w.-]*(?<!\.)/,
  /sk-ant-[a-z]{2,8}\d\d-[\w-]{8,}/,
  /[sr]k_(?:live|test)_[A-Za-z0-9]{16,}/,
  /whsec_[A-Za-z0-9+/=]{20,}/,
  /xox[abcdeoprs]-\d[\w%-]{8,}/,
  /xapp-\d-[\w-]{10,}/,
  /AIza[\w-]{30,}/,
  /GOCSPX-[\w-]{20,}/,
  /ya29\.[\w-][\w.-]{18,}[\w-]/,
  /ops_eyJ[\w+/=]{40,}/,
  /pypi-Ag[\w-]{20,}/,
  /do[opr]_v1_[a-f0-9]{32,}/,
  /AGE-SECRET-KEY-1[A-Z0-9]{20,}/,
];

/** These prefixes can also end a word or start a name (`task-…`, `hf_hub_download`). */
const WORD_INITIAL = [
  /(?:AKIA|ASIA|ABIA|ACCA)[A-Z0-9]{16}(?![A-Z0-9])/,
  /(?:npm|hf|gsk|r8|sbp|ntn|nfp|rubygems|lin_api|shp(?:at|ca|pa|ss))_[A-Za-z0-9]{30,}/,
  /(?:xai|pplx|tvly)-[A-Za-z0-9]{30,}/,
  /sk-[A-Za-z0-9]{20,}(?![\w-])/,
  /(?:sk-(?:proj|svcacct|admin|or-v1)-|sb_secret_|sntry[su]_|pscale_(?:pw|tkn)_|tskey-[a-z]{3,8}-|nvapi-|ATATT3|PMAK-|hv[sbr]\.)[\w=-]{20,}/,
  /gh[pousr]_\w{36,}/,
  /(?:dckr_pat|figd|glsa)_[\w-]{27,}|glc_[A-Za-z0-9+/=]{32,}|vc[piark]_[A-Za-z0-9]{20,}|dapi[0-9a-f]{32}/,
  /dp\.(?:pt|st|sa|ct)\.[\w.-]{30,}/,
  /SG\.[\w-]{16,32}\.[\w-]{16,}/,
  /1\/\/0[\w-]{40,}/,
  /key-[0-9a-f]{32}(?![\w-])/,
];

const sourceOf = (patterns: RegExp[]) => patterns.map(({ source }) => source).join("|");
const PREFIXED_KEY = new RegExp(`${sourceOf(UNMISTAKABLE)}|(?<![A-Za-z0-9])(?:${sourceOf(WORD_INITIAL)})`, "g");

// These take their whole run even when they are rejected afterwards, so that no run is scanned twice.
const JWT = /eyJ[\w-]{8,}((?:\.[\w-]*){1,3}\.?[\w-]+)?/g;
const OTHER_SK_KEY = /(?<![A-Za-z0-9])sk[-_][\w-]{20,}/g;
const TELEGRAM_BOT_TOKEN = /(?<=\d{8}:)AA[\w-]{33}(?![\w-])/g;

const INSTRUCTION = /[-_]your[-_]/i;

/** These keys and tokens are known by their shape alone. */
export function* findProviderKeys(text: string): Iterable<Span> {
  // Most short texts have no word this long, and are spared compiling the patterns.
  if (!/(?:^|[^\w+-])[\w+-]{16}/.test(text) && !text.includes("whsec_")) return;
  for (const key of matchesOf(text, PREFIXED_KEY)) if (!INSTRUCTION.test(key[0])) yield spanOf(key);
  if (text.includes("eyJ"))
    for (const token of matchesOf(text, JWT)) if ((token[1]?.length ?? 0) > 8) yield spanOf(token);
  if (/sk[-_]/.test(text)) for (const key of matchesOf(text, OTHER_SK_KEY)) if (looksRandom(key[0])) yield spanOf(key);
  if (text.includes(":AA")) for (const token of matchesOf(text, TELEGRAM_BOT_TOKEN)) yield spanOf(token);
}
