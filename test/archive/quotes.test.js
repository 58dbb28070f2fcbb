import fc from "fast-check";
import { expect, test } from "vitest";
import { quoteFinder } from "../../src/archive/quotes.js";

const find = quoteFinder([
  { text: "We can’t use **Redis** here:\n`total()` must not round twice — ever, at all." },
  { text: "Carts stay in Postgres. 金额必须用整数分 [REDACTED] [REDACTED]" },
]);

test.each([
  ["We can't use Redis here: total() must not", "We can’t use **Redis** here:\n`total()` must not"],
  ["total() must not round twice - ever.", "`total()` must not round twice — ever"],
  ['"carts stay in Postgres"', "Carts stay in Postgres"],
  ["金额必须用整数分", "金额必须用整数分"],
])("finds %j, and gives the conversation's own text", (quote, text) => {
  expect(find(quote)?.text).toBe(text);
});

test.each([
  "We can use Redis here",
  "total() must … round twice",
  "ever, at all. Carts stay",
  "Postgres",
  "",
  "[REDACTED] [REDACTED]",
])("refuses %j", (quote) => {
  expect(find(quote)).toBeUndefined();
});

test("property: what is found is always a well-formed stretch of the passage", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(..."ab İß`*'“\n語🙂"), { minLength: 20 }), fc.nat(10), (characters, start) => {
      const text = `${characters.join("")} and a long enough tail`;
      const found = quoteFinder([{ text }])([...text].slice(start).join(""));
      expect(text).toContain(found.text);
      expect(found.text.isWellFormed()).toBe(true);
    }),
  );
});

test("a short quote counts only as a whole message of the person's", () => {
  const findIn = quoteFinder([
    { speaker: "user", text: "use pnpm" },
    { speaker: "user", text: "yes" },
    { speaker: "assistant", text: "use yarn" },
  ]);
  expect(["use pnpm", "pnpm", "yes", "use yarn"].map((quote) => findIn(quote)?.text)).toEqual([
    "use pnpm",
    undefined,
    undefined,
    undefined,
  ]);
});
