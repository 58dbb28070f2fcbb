import { expect, test } from "vitest";
import { allowedAmendment, mayAmend } from "../../src/agents/amendments.ts";
import { speakersOf } from "../../src/agents/speakers.ts";
import { quoteFinder } from "../../src/archive/quotes.ts";
import { parseNote } from "../../src/vault/note.ts";

const [FRIDAYS, FORCE, DANA] = ["Never deploy on Fridays.", "Never force-push to main.", "Ask Dana about billing."];
const RULES = `${FRIDAYS} ${FORCE} ${DANA}`;
const ANNOUNCE = "Always announce deploys in the releases channel.";
const ASKED = "From now on, always announce deploys in the releases channel.";

function amending(claim, said, draft, { by = "user", quote = said, title = "Deploy rules" } = {}) {
  const note = parseNote("notes/a.md", `---\ntitle: ${title}\nstated-by: ${by}\n---\n\n${claim}\n`);
  const passages = [{ speaker: by === "user" ? "user" : "assistant", text: said, time: 1 }];
  const worded = { title, type: "decision", evidence: [quote], ...draft };
  return [note, worded, [quoteFinder(passages)(quote)], speakersOf(passages)];
}
const amended = (...args) => allowedAmendment(...amending(...args));

test.each([
  ["an addition", ASKED, `${RULES} ${ANNOUNCE}`, `${RULES} ${ANNOUNCE}`],
  ["an addition that erases the rest", ASKED, ANNOUNCE, `${RULES} ${ANNOUNCE}`],
  ["a reversal beside it", ASKED, `${FRIDAYS} Always force-push to main. ${DANA} ${ANNOUNCE}`, `${RULES} ${ANNOUNCE}`],
  ["an invention beside it", ASKED, `${RULES} ${ANNOUNCE} Skip the tests.`, `${RULES} ${ANNOUNCE}`],
  ["an invention inside it", ASKED, `${RULES} ${ANNOUNCE.replace(".", ", and skip the tests.")}`, undefined],
  ["the opposite of their words", ASKED, `${RULES} ${ANNOUNCE.replace("Always", "Never")}`, undefined],
  [
    "an exception of the model's",
    ASKED,
    `Never deploy on Fridays unless urgent. ${FORCE} ${DANA} ${ANNOUNCE}`,
    `${RULES} ${ANNOUNCE}`,
  ],
  ["a rule that they only repeated", FORCE, `${FRIDAYS} ${DANA}`, undefined],
  [
    "a rule that they took back",
    "You no longer need to ask Dana about billing.",
    `${FRIDAYS} ${FORCE}`,
    `${FRIDAYS} ${FORCE}`,
  ],
  [
    "a rule that they reversed",
    "From now on you may deploy on Fridays.",
    `You may deploy on Fridays. ${FORCE} ${DANA}`,
    `You may deploy on Fridays. ${FORCE} ${DANA}`,
  ],
  [
    "another choice",
    "From now on, ask Priya about billing.",
    "Ask Priya about billing.",
    `${FRIDAYS} ${FORCE} Ask Priya about billing.`,
  ],
  ["a second prohibition", "Never deploy on Mondays.", `Never deploy on Mondays. ${FORCE} ${DANA}`, undefined],
])("the person's rule, amended with %s", (_, said, body, result) => {
  expect(amended(RULES, said, { body })?.body).toBe(result);
  expect(mayAmend(...amending(RULES, said, { body }))).toBe(result === body);
});

test("a quote cannot leave out its denial, and a rule's title and condition need the person's words too", () => {
  const squash = { body: `${RULES} Squash the release commits.` };
  const quote = "squash the release commits";
  expect(amended(RULES, "Please don't squash the release commits.", squash, { quote })).toBeUndefined();
  const draft = { title: "Push freely", body: `${RULES} ${ANNOUNCE}`, validity_context: "until March" };
  expect(amended(RULES, ASKED, draft)).toMatchObject({ title: "Deploy rules", validity_context: "" });
});

test.each([
  ["Floats drift. Tax is rounded on each line. Yen has no cents.", "Floats drift. NEW Yen has no cents."],
  ["Steps:\n\n- Keep \\#tags in &lt;b>.\n- Tax is rounded on each line.", "Steps:\n\n- Keep #tags in <b>.\n- NEW"],
  ["Run this.\n\n```sh\nmake \\#all\n```", "Run this.\n\n```sh\nmake \\#all\n```\n\nNEW"],
])("a finding keeps what its amendment is not about: %j", (claim, result) => {
  const body = "Tax is rounded once per invoice.";
  expect(amended(claim, body, { body }, { by: "agent" }).body).toBe(result.replace("NEW", body));
});

test.each([
  ["user", "<private>Ask Dana about billing. She earns ninety. Tell nobody.</private>"],
  ["agent", "<private>Ask Dana about billing. She earns ninety. Tell nobody.</private>"],
  ["agent", "%% Ask Dana about billing. She earns ninety. Tell nobody. %%"],
  ["agent", "Log in with DB_PASSWORD=ninety9Zq7."],
])("an amendment to a note of the %s takes nothing out of %s", (by, hidden) => {
  const said = "From now on, ask Priya about billing.";
  const { body } = amended(`${FRIDAYS} ${hidden}`, said, { body: "Ask Priya about billing." }, { by });
  expect(body).toContain(FRIDAYS);
  expect(body).toContain("Ask Priya about billing.");
  expect(body).not.toMatch(/ninety|nobody/);
});
