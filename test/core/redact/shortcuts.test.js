import fc from "fast-check";
import { expect, test } from "vitest";
import { redact } from "../../../src/core/redact/redact.js";
import { lineBefore, matchesOf } from "../../../src/core/redact/scan.js";

const SEEDED = { seed: Number(process.env.MEMENTO_TEST_SEED ?? 1), numRuns: 500 };
const texts = fc.string({ unit: fc.constantFrom("a", "b", ",", "\n", "\v") });

test("matchesOf finds what matchAll finds, also where a match is empty", () => {
  const patterns = fc.constantFrom(/a+/g, /(a*)(,|$)/g, /([^,]*)(,|$)/gy, /(?=b)/g);
  fc.assert(
    fc.property(texts, patterns, (text, pattern) => {
      expect(matchesOf(text, pattern)).toEqual([...text.matchAll(pattern)]);
    }),
    SEEDED,
  );
});

test("lineBefore stops at a line break or at its length", () => {
  expect([lineBefore("ab\ncde", 5, 80), lineBefore("ab\vcde", 3, 80), lineBefore("abcde", 4, 3)]).toEqual([
    "cd",
    "",
    "bcd",
  ]);
});

test("a line of words is redacted as it is when a sign at its end calls up every rule", () => {
  const words = fc.constantFrom(
    ..."password token Passwort ist secret set echo login as with user ann".split(" "),
    ..."swordfish ABCDEFGH 1234 hunter2 deadbeefab xKqPmZvL a!b?cdefg".split(" "),
  );
  fc.assert(
    fc.property(fc.array(words, { minLength: 2, maxLength: 6 }), (list) => {
      const line = `${list.join(" ")} and so on`;
      expect(`${redact(line)} §`).toBe(redact(`${line} §`));
    }),
    SEEDED,
  );
  expect(redact("secret set password echo swordfish")).toBe("secret set password echo [REDACTED]");
  expect(redact("Passwort ist deadbeefab")).toBe("Passwort ist [REDACTED]");
});
