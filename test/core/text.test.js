import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeEditable, decodeText } from "../../src/core/encoding.js";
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

test("property: any bytes are written back as they were read", () => {
  const start = fc.constantFrom([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff], [...Buffer.from("語💀")]);
  fc.assert(
    fc.property(start, fc.uint8Array(), (mark, rest) => {
      const bytes = Buffer.from([...mark, ...rest]);
      const { text, encode } = decodeEditable(bytes);
      expect(encode(text)).toEqual(bytes);
      expect(encode(`${text} → é`).subarray(0, bytes.length)).toEqual(bytes);
    }),
  );
});

test.each([Buffer.from("café", "latin1"), Buffer.from("\ufeffcafé", "utf16le"), Buffer.from("\ufeffcafé")])(
  "reads %o",
  (bytes) => {
    expect(decodeText(bytes)).toBe("café");
  },
);
