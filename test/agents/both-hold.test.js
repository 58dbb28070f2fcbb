import { expect, test } from "vitest";
import { contradicts, isNearDuplicate } from "../../src/agents/duplicates.ts";
import { overturns } from "../../src/agents/reversals.ts";
import { outdates, saysTheSame } from "../../src/agents/stance.ts";

const lifted = (text) => ({ title: text, body: text, evidence: text });

test.each([
  ["Use pnpm instead of npm", "Never use npm"],
  ["Use pnpm instead of npm, everywhere.", "Never use npm."],
  ["Use pnpm instead of npm because it is faster.", "We no longer use npm."],
  ["Use preact rather than react", "Never use react"],
  ["Use pnpm as npm is banned.", "Never use npm."],
  ["Use fetch without axios.", "Never use axios."],
  ["Use React with Redux.", "We no longer use Redux."],
  ["Publish to npm with provenance.", "We are switching from npm to pnpm."],
  ["Always back up the orders database on Monday.", "Always back up the orders database on Friday."],
  ["Back up the database daily.", "Back up the database weekly."],
  ["Back up the database at 2 am.", "Back up the database at 11 am."],
  ["Support Node 20.", "Support Node 22."],
  ["Open port 80 on the firewall.", "Open port 443 on the firewall."],
  ["Support npm.", "Support yarn."],
  ["Always pull before committing.", "Always pull after committing."],
  ["Copy logs from staging to S3.", "Copy logs from S3 to staging."],
])("%j and %j both stay, as facts and as notes, in either order", (...pair) => {
  for (const [known, fact] of [pair, pair.toReversed()]) {
    expect([outdates(fact, known), saysTheSame(fact, known)]).toEqual([false, false]);
    expect([overturns(lifted(fact), lifted(known)), isNearDuplicate(lifted(fact), lifted(known))]).toEqual([
      false,
      false,
    ]);
  }
});

test("two days are no conflict", () =>
  expect(contradicts(lifted("Back up orders on Friday"), lifted("Back up orders on Monday"))).toBe(false));

test.each([
  ["Use npm to install packages.", "Never use npm."],
  ["Use pnpm instead of npm", "Use npm instead of pnpm"],
  ["Use pnpm instead of npm", "Never use pnpm"],
  ["Back up on Monday.", "Back up on Friday instead of Monday."],
  ["Deploy to Heroku.", "We are switching from Heroku to Fly."],
  ["Use Node 20.", "Use Node 22."],
  ["Cache prices for 60 seconds.", "Cache prices for 300 seconds."],
])("%j gives way to %j", (known, fact) => expect(outdates(fact, known)).toBe(true));
