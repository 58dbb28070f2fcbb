/* A history of changes that take away something which a note names, where that may or may not end its claim. */
import { about, breaks, harmless } from "./code-history.js";

const PRICES = `import { legacyRound } from "./old.js";

export function priceOf(item) {
  const netCents = parseFloat(item.price) * 100;
  return legacyRound(netCents + item.tax);
}

export function formatLegacy(cents) {
  return "$" + cents / 100;
}

export function formatMoney(cents, locale) {
  return new Intl.NumberFormat(locale).format(cents / 100);
}
`;
const LEGACY = /export function formatLegacy[\s\S]*?\n}\n/.exec(PRICES)[0];
const JOBS = `import datetime


def next_run(job):
    wait_seconds = min(2 ** job.attempts, 60)
    return datetime.utcnow() + wait_seconds


class Queue:
    max_jobs = 100
`;
const WORKER = "package jobs\n\nfunc Drain(q *Queue) {\n\tbatchSize := 50\n\tq.Take(batchSize)\n}\n";
const SETUP =
  "## Setup\n\nSet `SHOP_TOKEN` before you run the importer.\nThe sandbox resets itself every night at two.\n";
const README = `# Shop\n\nA small shop that sells socks.\n\n${SETUP}`;

const prices = (body) => about("src/prices.js", PRICES, body);
const jobs = (body) => about("jobs.py", JOBS, body);
const readme = (body, files = {}) => ({
  files: { "README.md": README, ...files },
  note: { body, files: ["README.md"] },
});
const depending = (base, ...names) => ({ ...base, note: { ...base.note, depends_on: names } });
const edit = (path, old, replacement) => (area) => area.edit(path, old, replacement);
const inPrices = (old, replacement) => edit("src/prices.js", old, replacement);
const token = "`SHOP_TOKEN` must be the sandbox's, or the importer bills real customers.";

export const CLAIM_CHANGES = [
  harmless(
    "a call that it forbids goes",
    prices("Never use `parseFloat()` on a price."),
    inPrices("parseFloat", "toCents"),
  ),
  harmless(
    "a function that it forbids goes",
    prices("Don't call `formatLegacy()`. It ignores the locale."),
    inPrices(LEGACY, ""),
  ),
  harmless(
    "the rejected one of two goes",
    prices("Use `formatMoney()` instead of `formatLegacy()`."),
    inPrices(LEGACY, ""),
  ),
  harmless("the less preferred goes", prices("Prefer `formatMoney` over `formatLegacy`."), inPrices(LEGACY, "")),
  harmless(
    "a faulty import goes",
    prices("`legacyRound` rounds halves down; use `Math.round` instead."),
    inPrices("legacyRound", "Math.round"),
  ),
  harmless(
    "a deprecated method goes",
    jobs("Avoid `datetime.utcnow()`, which has no zone."),
    edit("jobs.py", "utcnow()", "now(UTC)"),
  ),
  harmless("a local is renamed", prices("In `priceOf()`, `netCents` excludes the tax."), inPrices("netCents", "net")),
  harmless(
    "a Python local is renamed",
    jobs("`wait_seconds` is capped by the lease."),
    edit("jobs.py", "wait_seconds", "delay"),
  ),
  harmless(
    "a Go local is renamed",
    about("jobs.go", WORKER, "A batchSize over 50 times out."),
    edit("jobs.go", "batchSize", "n"),
  ),
  harmless("a section leaves the README", readme(token), (area) =>
    area.edit("README.md", SETUP, "").write("docs/setup.md", SETUP),
  ),
  harmless(
    "the README stops repeating the code",
    readme(token, { "import.py": 'token = environ["SHOP_TOKEN"]\n' }),
    edit("README.md", SETUP, ""),
  ),
  harmless(
    "the README joins another page",
    readme("The sandbox resets at night.", { "GUIDE.md": "# Guide\n" }),
    (area) =>
      area.remove("README.md").write("GUIDE.md", `# Guide\n\n${"Step by step.\n".repeat(3)}${README}${PRICES}${JOBS}`),
  ),
  harmless(
    "an example goes",
    depending(prices("`formatMoney()` needs a locale, as `formatLegacy()` shows."), "formatMoney()"),
    inPrices(LEGACY, ""),
  ),
  harmless("the file of a lasting fact goes", depending(prices("Floats drift, as `priceOf()` showed.")), (area) =>
    area.remove("src/prices.js"),
  ),

  breaks(
    "the advised one of two goes",
    prices("Use `formatMoney()` instead of `formatLegacy()`."),
    inPrices("formatMoney", "money"),
  ),
  breaks(
    "a function with a warning goes",
    prices("Never call `priceOf()` before the tax is set."),
    inPrices("priceOf", "cost"),
  ),
  breaks(
    "the function around a local goes",
    prices("In `priceOf()`, `netCents` excludes the tax."),
    inPrices("priceOf", "cost"),
  ),
  breaks(
    "a class attribute is renamed",
    jobs("`max_jobs` is the broker's limit."),
    edit("jobs.py", "max_jobs", "limit"),
  ),
  breaks(
    "a setting leaves the README and the project",
    about("README.md", README.replace("SHOP_", "OLD_"), "`OLD_TOKEN` expires daily."),
    edit("README.md", "OLD_TOKEN", "a login"),
  ),
  breaks(
    "what it depends on and does not name goes",
    depending(jobs("Retries wait a minute at most."), "next_run()"),
    edit("jobs.py", "next_run", "plan"),
  ),
  breaks(
    "a local that it depends on goes",
    depending(jobs("The wait is capped."), "wait_seconds"),
    edit("jobs.py", "wait_seconds", "delay"),
  ),
  breaks(
    "it depends on what is not there, and its name goes",
    depending(prices("`priceOf()` adds tax."), "taxOf()"),
    inPrices("priceOf", "cost"),
  ),
];
