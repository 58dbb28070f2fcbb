import { expect, test } from "vitest";
import { settingsSchema } from "../../src/config/settings.js";
import { Significance } from "../../src/triage/significance.js";
import { parse } from "../support/events.js";
import { Transcript } from "../support/transcript.js";

function reasonsFor(build, settings = {}, cwd = "/srv/shop-api") {
  const significance = new Significance(settingsSchema.parse(settings), cwd);
  for (const event of parse(build(new Transcript({ cwd }).user("Look at the cart").assistant("Looking."))).events)
    significance.add(event);
  return significance.reasons();
}

const times = (count, step) => (session) =>
  Array.from({ length: count }).reduce((built, _, index) => step(built, index), session);
const WHY =
  "Carts must outlive a restart, and the orders that they turn into are already there, so one transaction covers both.";
const advise = (session) => session.user("Where do carts go?").assistant(`I recommend Postgres. ${WHY}`);
const ask = (session) => session.user("And then?");

test.each([
  ["15 exchanges", times(14, ask)],
  ["3 files edited", (session) => session.edit("a.js", "b.js", "c.js")],
  ["a notable file edited (CLAUDE.md)", (session) => session.edit("CLAUDE.md")],
  ["a notable file edited (cart.md)", (session) => session.edit("docs/plans/cart.md")],
  ["a notable file edited (api-design.md)", (session) => session.edit("api-design.md")],
  ["a request to remember", (session) => session.user("Remember this: staging resets on Sundays.")],
  ["a request to remember", (session) => session.user("From now on, use pnpm.")],
  ["a stated decision", (session) => session.user("We decided to keep carts in Postgres.")],
  ["a correction", (session) => session.user("No, use the replica for reports.")],
  [
    "a failing command that was then fixed",
    (session) => session.bash("npm test", "x", true).edit("a.js").bash("npm test -- cart"),
  ],
  [
    "a failing command that was then fixed",
    (session) => session.bash("pytest | tail", "2 failed").edit("a.py").bash("pytest", "9 passed"),
  ],
  [
    "a failing command that was then fixed",
    (session) => session.bash("make build", "x", true).bash("apt install gcc").bash("make build"),
  ],
  ["a settled design question", (session) => advise(session).user("Makes sense.")],
  [
    "a settled design question",
    (session) => session.user("Should carts move to Redis?").assistant(`No, they stay in Postgres. ${WHY}`).user("ok"),
  ],
  ["a settled design question", (session) => session.tool("ExitPlanMode", { plan: WHY })],
  ["a long investigation (12 steps)", times(12, (session, index) => session.tool("Read", { file_path: `/f${index}` }))],
])("substantial: %s", (reason, build) => {
  expect(reasonsFor(build)).toEqual([reason]);
});

test.each([
  ["14 exchanges", times(13, ask)],
  ["two files, one of them twice", (session) => session.edit("a.js", "b.js", "a.js")],
  [
    "edits that failed",
    times(3, (session, index) => session.tool("Edit", { file_path: `/f${index}` }, "No match", true)),
  ],
  ["a word that holds a pattern", (session) => session.edit("explanation.md", "redesigned.md")],
  ["code named like a plan", (session) => session.edit("src/plan.ts")],
  ["a question about memory", (session) => session.user("Do you remember this file?")],
  ["a what-if", (session) => session.user("If we decided to use Redis, what would break?")],
  ["advice that gets no answer", advise],
  ["advice that is passed over", (session) => advise(session).user("OK, now the docs").assistant("Done?").user("yes")],
  ["a yes to a chore", (session) => session.assistant(`${WHY} Shall I commit it?`).user("yes")],
  [
    "a yes after the work",
    (session) => session.edit("a.js").assistant(`Postgres instead of Redis. ${WHY}`).user("great"),
  ],
  ["a polite no", (session) => session.user("No, thanks for the help.")],
  ["a search with no match", (session) => session.bash("grep x a", "", true).edit("a.js").bash("grep x a")],
  ["a command that passed on a retry", (session) => session.bash("npm test", "x", true).bash("npm test")],
  ["a request in private tags", (session) => session.user("<private>Remember this: my salary</private>")],
])("not substantial: %s", (_what, build) => {
  expect(reasonsFor(build)).toEqual([]);
});

test("the project's own folder makes no file notable", () => {
  expect(reasonsFor((session) => session.edit("README.md"), {}, "/srv/design")).toEqual([]);
});

test("thresholds, patterns and signals are settings", () => {
  const settings = {
    exchange_threshold: 2,
    file_count_threshold: 1,
    notable_patterns: ["schema.sql"],
    capture_signals: false,
  };
  expect(reasonsFor((session) => session.user("Remember this: a b").edit("db/schema.sql"), settings)).toEqual([
    "2 exchanges",
    "1 file edited",
    "a notable file edited (schema.sql)",
  ]);
});
