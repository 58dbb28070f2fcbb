import { expect, test } from "vitest";
import { checkHabits } from "../../src/habits/check-answer.ts";

/** Each message is a session's. What stands in «» is quoted, or else all of it. */
function check(title, messages, { body = title, instructions = "" } = {}) {
  const sessions = messages.map((text, at) => ({
    id: `s${at}`,
    original: `s${at}`,
    messages: [{ text: text.replace(/[«»]/g, ""), time: at }],
  }));
  const quotes = messages.slice(0, 3).map((text, at) => ({ session: at + 1, text: /«(.*)»/.exec(text)?.[1] ?? text }));
  return checkHabits({ habits: [{ title, body, quotes }] }, { sessions }, [], instructions)[0];
}
const evidence = (title, message) => check(title, [message])?.evidence.map(({ text }) => text) ?? [];

test("a rule must be about most of its quotes", () => {
  const [cart, tax] = ["why is the cart total wrong?", "rename the tax helper please"];
  expect(check("Push straight to main", [cart, tax, "update the readme"])).toBeUndefined();
  expect(check("Push straight to main", [cart, tax, "push this branch now"])).toBeUndefined();
  const asked = ["is this a huge effort?", "should be straight forward, right?", "would that be a bigger effort?"];
  expect(check("Say how much effort a change takes", asked).evidence).toHaveLength(3);
});

test.each([
  ["Squash the commits", "please do not «squash the commits» here"],
  ["Squash commits before finishing", "never «squash the commits» on this branch"],
  ["Combine commits into one", "I told you, don't «squash the commits»"],
  ["Squash the commits", "I don't want you to «squash the commits»"],
  ["Always squash commits", "don’t squash the commits"],
  ["Squash the commits", "never squash before merging"],
  ["Never squash commits", "can you squash the commits?"],
])("%j is not shown by %j", (title, message) => {
  expect(evidence(title, message)).toEqual([]);
});

test.each([
  ["Never squash commits", "please do not «squash the commits» here", "do not squash the commits"],
  ["Keep commits separate", "don't squash the commits"],
  ["Never squash commits", "you squashed the commits again"],
  ["Use pnpm, not npm", "don't use npm here"],
  ["Write short descriptions", "don't write long descriptions"],
  ["Run the tests", "don't forget to «run the tests first»", "run the tests first"],
  ["Run the tests", "don't commit yet, «run the tests first»", "run the tests first"],
  ["Run the tests", "you never run the tests"],
  ["Run the tests", "why don't you run the tests?"],
  ["Run tests before committing", "never commit without running tests"],
  ["Push only when asked", "don't push without asking"],
  ["Commit on a new branch", "don't commit on main"],
])("%j is shown by %j", (title, message, quote = message) => {
  expect(evidence(title, message)).toEqual([quote]);
});

test("a rule that the repository's instructions have word for word is dropped", () => {
  const instructions = "# Rules\n- Make meaningful commits. Be brief.";
  expect(check("Make meaningful commits", ["do meaningful commits"], { instructions })).toBeUndefined();
});

test("a session that lends the rule a word counts as its source, though it is not quoted", () => {
  const said = [...Array(3).fill("do meaningful commits"), "bill Zorblax", "fix the commits"];
  const body = "Commit each step, as for Zorblax.";
  expect(check("Make meaningful commits", said, { body }).borrowsFrom).toEqual(["s3"]);
});
