import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeText } from "../../src/core/decode.js";
import { tryEncodeEdit } from "../../src/core/encode-edit.js";
import { withText } from "../../src/sync/merge/side.js";
import "../support/seed.js";

const append = (bytes, added) => tryEncodeEdit({ bytes, text: decodeText(bytes), edited: decodeText(bytes) + added });

test("property: an edit of any bytes keeps them all, or is refused", () => {
  const start = fc.constantFrom([], [0xef, 0xbb, 0xbf], [0xff, 0xfe], [0xfe, 0xff], [...Buffer.from("語💀")]);
  fc.assert(
    fc.property(start, fc.uint8Array(), fc.constantFrom("", " é", " → é"), (mark, rest, added) => {
      const bytes = Buffer.from([...mark, ...rest]);
      const edited = append(bytes, added);
      fc.pre(edited !== undefined);
      expect(edited.subarray(0, bytes.length)).toEqual(bytes);
    }),
  );
});

test.each([
  ["UTF-8", (text) => Buffer.from(text)],
  ["UTF-8 with a mark", (text) => Buffer.from(`\ufeff${text}`)],
  ["UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le")],
  ["big-endian UTF-16", (text) => Buffer.from(`\ufeff${text}`, "utf16le").swap16()],
  ["Latin-1", (text) => Buffer.from(text, "latin1")],
])("%s is read and edited", (_, encode) => {
  expect(decodeText(encode("café"))).toBe("café");
  expect(append(encode("café"), " crème")).toEqual(encode("café crème"));
});

test("Windows's punctuation, and UTF-8 beside a stray byte, are kept by an edit", () => {
  const bytes = Buffer.from([0x93, 0x80, 0x94, ...Buffer.from("語")]);
  expect(append(bytes, "!")).toEqual(Buffer.from([...bytes, 0x21]));
});

test("a merge converts a file only when its encoding cannot hold the result", () => {
  const merged = (text) => withText({ bytes: Buffer.from("café", "latin1") }, () => text).bytes;
  expect(merged("café!")).toEqual(Buffer.from("café!", "latin1"));
  expect(merged("café 語")).toEqual(Buffer.from("café 語"));
});
