import fc from "fast-check";
import { expect, test } from "vitest";
import { condensePrompt, whySkipped } from "../../src/recall/prompt-text.js";

test.each([
  ["ok, let's do it", "confirmation"],
  ["2", "confirmation"],
  ["/plugin:review", "slash-command"],
  ["/plugin:review the diff", undefined],
  ["  \n", "empty"],
  ["/etc/hosts is ignored by the resolver", undefined],
  ["yes, and fix the webhook", undefined],
  ["缓存", undefined],
])("%j is skipped as %s", (prompt, reason) => {
  expect(whySkipped(prompt)).toBe(reason);
});

test("a long prompt keeps its question and its error, and loses its stack frames", () => {
  const frames = Array.from({ length: 300 }, (_, at) => `  File "/srv/lib/module_${at}.py", line ${at}, in run`).join(
    "\n",
  );
  const essence = condensePrompt(
    `Why does the import die?\n${frames}\nKeyError: 'sku'\n${frames}\nIt worked on Friday.`,
  );
  expect(essence.split("\n").filter(Boolean)).toEqual([
    "Why does the import die?",
    "It worked on Friday.",
    "```",
    "KeyError: 'sku'",
  ]);
});

test("whatever is pasted, what is searched stays small and is taken from the prompt", () => {
  const line = fc.oneof(
    fc.string({ maxLength: 300, size: "max" }),
    fc.lorem({ maxCount: 60 }),
    fc.constant("Error: boom"),
  );
  fc.assert(
    fc.property(fc.array(line, { maxLength: 80, size: "max" }), (lines) => {
      const prompt = lines.join("\n");
      const essence = condensePrompt(prompt);
      expect(essence.length).toBeLessThan(2600);
      for (const kept of essence.split("\n")) expect(`${prompt}\`\`\``).toContain(kept);
    }),
    { numRuns: 60 },
  );
});
