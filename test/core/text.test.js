import fc from "fast-check";
import { expect, test } from "vitest";
import { cut, cutToBytes, oneLine } from "../../src/core/text.js";

const CHARACTERS = ["a", "e\u0301", "語", "🙂", "👩‍👩‍👧", "🇳🇴", "𠮷"];

test("property: a cut keeps whole characters, within its limit", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...CHARACTERS)), fc.integer({ min: 1, max: 40 }), (characters, max) => {
      const prefixes = Array.from({ length: characters.length + 1 }, (_, count) => characters.slice(0, count).join(""));
      const [byUnits, byBytes] = [cut(characters.join(""), max), cutToBytes(characters.join(""), max)];
      expect(prefixes).toEqual(expect.arrayContaining([byUnits.replace(/…$/, ""), byBytes]));
      expect(Math.max(byUnits.length, Buffer.byteLength(byBytes))).toBeLessThanOrEqual(max);
    }),
  );
});

test("one line has no line break of any kind, escape code or lone surrogate", () => {
  expect(oneLine(" a\r\nb\u2028c\u0085d\u001b[31me\0 \ud83d ")).toBe("a b c de \ufffd");
});
