import { expect, test } from "vitest";
import { contradicts, isNearDuplicate, isRewording } from "../../src/agents/duplicates.js";

const claim = (title, body) => ({ title, body, evidence: "" });
const cents = claim(
  "Sum cart totals in integer cents",
  "Adding prices as floats made totals drift by a cent. total() sums integer cents.",
);
const cache = claim(
  "Cache the product list in Redis for 60 seconds",
  "The product list is cached in Redis for 60 seconds to spare the database.",
);

test.each([
  [cents, cents],
  [
    cents,
    claim(
      "Sum the cart total in integer cents",
      "Float prices drift by a cent, so totals are summed as integer cents.",
    ),
  ],
  [
    cents,
    claim("Cart totals are summed as integer cents", "Adding prices as floats made the totals drift by one cent."),
  ],
  [
    cents,
    claim(
      "Use integer cents for cart totals",
      "Adding prices as floats made totals drift by a cent, so total() uses integer cents.",
    ),
  ],
  [
    cents,
    claim(
      "Cart totals must be added up in integer cents",
      "Prices added as floats drifted by a cent. total() now adds integer cents.",
    ),
  ],
  [cents, claim("Keep money in whole cents", cents.body)],
  [cache, claim("The product list is cached in Redis", "Redis caches the product list, which spares the database.")],
])("a duplicate: %#", (known, draft) => {
  expect(isNearDuplicate(draft, known)).toBe(true);
});

test.each([
  ["another figure", cache, claim("Cache the product list in Redis for 300 seconds", cache.body.replace("60", "300"))],
  [
    "the opposite",
    cache,
    claim("Do not cache the product list in Redis for 60 seconds", cache.body.replace("is", "is not")),
  ],
  ["a prohibition", cents, claim("Never sum the totals in cents", cents.body)],
  ["another name", cache, claim(cache.title.replace("Redis", "Memcached"), cache.body.replace("Redis", "Memcached"))],
  [
    "another point on the topic",
    cents,
    claim("Round tax once per order line", "Tax on the cart total is rounded per line, as the invoice shows it."),
  ],
  [
    "the same title over another point",
    cents,
    claim(cents.title, "The payment provider rejects decimal amounts at checkout."),
  ],
])("no duplicate: %s", (_what, known, draft) => {
  expect(isNearDuplicate(draft, known)).toBe(false);
});

test("however near in meaning, another figure, another name or the opposite is no rewording", () => {
  const changed = (from, to) => claim(cache.title.replace(from, to), cache.body.replace(from, to));
  const drafts = [cache, changed("60", "300"), changed("Redis", "Memcached"), changed("Cache", "Never memoise")];
  expect(drafts.map((draft) => isRewording(draft, cache, 0.99))).toEqual([true, false, false, false]);
});

/** The bodies are as alike as can be, and the person's own words are those of the title. */
const said = (title) => ({ title, body: "It was settled after the last outage in production.", evidence: title });
const lifted = (sentence) => ({ title: sentence, body: sentence, evidence: sentence });

test.each([
  ["Run migrations before the deploy", "Run migrations after the deploy", "contradicts"],
  ["Turn strict mode on in tsconfig", "Turn strict mode off in tsconfig", "contradicts"],
  ["Sync customers from Stripe to HubSpot", "Sync customers from HubSpot to Stripe", "contradicts"],
  ["Staging is safe to reset", "Staging isn't safe to reset", "contradicts"],
  ["Staging is safe to reset", "Staging is no longer safe to reset", "contradicts"],
  ["Never run migrations against the replica", "Run migrations against the replica", "contradicts"],
  ["Deploy without a review", "Never deploy without a review", "contradicts"],
  ["Enable gzip on the gateway", "Disable gzip on the gateway", "contradicts"],
  ["Sessions in Redis speichern", "Sessions nicht in Redis speichern", "contradicts"],
  ["Squash commits when merging", "Rebase commits when merging", "differs"],
  ["Index orders by customer id", "Index invoices by customer id", "differs"],
  ["Cache pages for 10 minutes", "Cache pages for 10 seconds", "differs"],
  ["Use pnpm instead of npm", "Use pnpm, not npm", "repeats"],
  ["Never commit directly to main", "Do not commit directly to main", "repeats"],
])("%j, then %j: %s", (earlier, later, relation) => {
  for (const as of [said, lifted]) {
    const verdicts = [isNearDuplicate(as(later), as(earlier)), contradicts(as(later), as(earlier))];
    expect(verdicts).toEqual([relation === "repeats", relation === "contradicts"]);
  }
});
