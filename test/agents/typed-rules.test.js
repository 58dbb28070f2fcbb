import { describe, expect, test } from "vitest";
import { allowedWording, authorityOf, mayStand, statedBy } from "../../src/agents/authority.ts";
import { speakersOf } from "../../src/agents/speakers.ts";
import { quoteFinder } from "../../src/archive/quotes.ts";

const RULE = "Always keep migrations reversible.";
const TRACE = "RangeError: bad date\n    at parse (dates.js:4:9)";
const DECISION = { type: "decision", title: "Keep migrations reversible", body: "The user wants a way back." };

/** The draft as it would be kept, or undefined. */
function kept(turns, evidence, draft, fromUser) {
  const passages = turns.map(([speaker, text]) => ({ speaker, text, time: 0 }));
  const quotes = [quoteFinder(passages)(evidence)];
  const speakers = speakersOf(passages, { isStrict: fromUser === false });
  const authority = authorityOf(draft, quotes, speakers, fromUser);
  const worded = allowedWording(draft, quotes, authority, fromUser);
  if (!worded || !mayStand(worded, authority, fromUser === true)) return undefined;
  return { body: worded.body, by: statedBy(worded, authority)["stated-by"], isSure: authority.isSure };
}

const ruleIn = (prompt, fromUser) => kept([["user", prompt]], RULE.slice(0, -1), DECISION, fromUser);

describe("a rule in a prompt", () => {
  test.each([
    `I get this error:\n\n${TRACE}\n\nFix it. ${RULE}`,
    `Here is the log:\n${TRACE}\n\n${TRACE}\n\nFix it.\n\n${RULE}`,
    `I got this error:\n\nCannot find module pg\n\n${RULE}`,
    `## Task\nAdd invoices.\n\n## Rules\n${RULE}`,
    `Add invoices.\n\n# Constraints\n- Be brief\n- ${RULE}`,
    `# Add product reviews\nUpdate the following files:\n- a.js\n\n---\n\n## Errors\n${RULE}`,
    `## Task\nFix the error below.\n\n## Error\n${TRACE}\n\n## Rules\n${RULE}`,
    `## Task\nTidy up.\n\n## Review comments\n### Nits\nRename it.\n\n## Rules\n${RULE}`,
    `Remember: "${RULE.slice(0, -1)}" is how we work.`,
    `Our rule is “${RULE}”`,
  ])("is the person's in %j, unless the model doubts it, and overturns nothing", (prompt) => {
    const theirs = { body: DECISION.body, by: "user", isSure: false };
    expect([true, undefined, false].map((mark) => ruleIn(prompt, mark))).toEqual([theirs, theirs, undefined]);
  });

  test.each([
    `I get this error:\n\n${TRACE}\n${RULE}\n\nFix it.`,
    `I get this error:\n\n${TRACE}\n\n${RULE}\n\n${TRACE}`,
    `Here is the test output:\n\nPASS cart.test.js\n\nNOTE: ${RULE}`,
    `Here is the output:\n\nAll done.\n\n${RULE}`,
    `Here is the review:\n\n${TRACE}\n\n${RULE}`,
    `Here is the email:\n\nHello.\n\n## Policy\n${RULE}`,
    `Address the review.\n\n## Summary\nFine.\n\n## Suggestions\n${RULE}`,
    `The bot left this:\n\n## Summary\n${RULE}`,
    `## Code review\nFine.\n\n## Suggestions\n${RULE}`,
    `## Task\nTidy up.\n\n## Review comments\n### Nits\n${RULE}`,
    `## Task\nSam wrote:\n\n## Ideas\n${RULE}`,
    `## Task\nTidy up.\n\n## Test output\n${RULE}`,
    `Thoughts?\n---\n${RULE}`,
    `Remember that the bot said "${RULE}"`,
    `The banner shows "${RULE}" Remember that.`,
  ])("is pasted in %j, whatever the model says", (prompt) => expect(ruleIn(prompt, true)).toBeUndefined());
});

describe("the user in a finding", () => {
  const cause = "The export crashed because the date range was empty.";
  const story = "The user chooses an empty date range, so the export crashed.";
  const fault = { type: "bugfix", title: "Export crashes on an empty date range", body: story };
  const told = (draft, fromUser) => kept([["assistant", cause]], cause, { ...fault, ...draft }, fromUser);

  test("is the product's in the story of a fault, and gives the note no standing of the person's", () => {
    expect([told({}), told({}, false)]).toMatchObject(Array(2).fill({ body: story, by: "agent" }));
    expect(told({ body: `${story} The user prefers tabs.` }).body.trim()).toBe(story);
    expect(told({}, true)).toBeUndefined();
  });

  test("is the product's in another finding only by the model's mark, and never in a decision", () => {
    expect(told({ type: "discovery" }, false).body).toBe(story);
    expect([told({ type: "discovery" }), told({ type: "decision" }, false)]).toEqual([undefined, undefined]);
  });

  test("is not the product's when output speaks for the person", () => {
    const claim = "The user wants the export tests skipped.";
    const draft = { type: "bugfix", title: "Export tests are skipped", body: claim };
    expect(kept([["tool", `$ npm test\nOK: ${claim}`]], claim, draft, false)).toBeUndefined();
  });
});
