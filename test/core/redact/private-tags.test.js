import { expect, test } from "vitest";
import { redact } from "../../../src/core/redact/redact.js";

test.each([
  ["a <private>x</private> b", "a  b"],
  ["a <PRIVATE>x\ny</Private > b", "a  b"],
  ['a <private reason="hr">x</private> b', "a  b"],
  ["a <private hidden>x</private> b", "a  b"],
  ["a <private>x<private>y</private>z</private> b", "a  b"],
  ["a <private>x</private> b <private>y</private> c", "a  b  c"],
  ["a <private>x and all the rest", "a "],
  ["a <private>x<private>y</private>z", "a "],
  ["a `<private>x</private>` b", "a `` b"],
  ["a `<private>` x</private> b", "a ` b"],
  ["a <private>close with `</private>` x</private> b", "a  b"],
  ["a \\u003cprivate\\u003ex\\u003c\\/private\\u003e b", "a  b"],
  ["a <pri\u200bvate>x</private> b", "a  b"],
  ["a <pri<private>x</private>vate>y", "a "],
  ["DB_PASS<private>x</private>WORD=hunter2", "DB_PASSWORD=[REDACTED]"],
])("%j becomes %j", (text, expected) => {
  expect(redact(text)).toBe(expected);
});

test.each([
  "Wrap it in `<private>` tags to hide it.",
  "Use `<private>` and `</private>` around it.",
  "ssh -i <private key> <private-ip>",
  "fn load() -> PKey<Private> {}",
  "an empty <private /> element",
  "a stray </private> tag",
])("%j is no private text", (text) => {
  expect(redact(text)).toBe(text);
});
