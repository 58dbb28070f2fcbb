import fc from "fast-check";
import { expect, test } from "vitest";
import { previewOf } from "../../src/search/preview.js";
import { asBodyText, fromBodyText } from "../../src/vault/plain-text.js";
import { formatSessionLine, parseSessionLine } from "../../src/vault/session-lines.js";

const TYPED = [
  String.raw`Match versions with \d+\.\d+ and nothing else.`,
  "Match versions with `\\d+\\.\\d+`, and groups with `\\(`.",
  "Use <br> for #layout, but write `&lt;b>` in code.",
  "Test with [[ -f x ]] and 100%% of ![it].",
  String.raw`The folder is C:\_build\#1\ on Windows.`,
];

test.each([...TYPED, "A title\n---\n# Not a heading\n- ===", "Use `<% tp.date %>` or `= this.file`", "a ~~~~ b"])(
  "a body reads back as it was typed: %s",
  (typed) => expect(fromBodyText(asBodyText(typed))).toBe(typed),
);

test.each(TYPED)("a preview shows a body as it was typed: %s", (typed) => {
  expect(previewOf(asBodyText(typed))).toBe(typed);
});

test.each(TYPED.filter((typed) => !typed.includes("`")))("a session's summary reads back as typed: %s", (summary) => {
  const line = formatSessionLine({ time: "09:30", id: "abc", counts: "2 exchanges", summary, notes: [] }, "[[shop]]");
  expect(parseSessionLine(line, "2026-01-01").summary).toBe(summary);
});

test("a body that is read back and written again does not change", () => {
  const piece = fc.constantFrom(..."a #b \\ [ [[ ]] ( ]( ! % <b ` `x` ~~~ - = \n \n\n . $ <%".split(" "), " ");
  const body = fc
    .array(piece, { maxLength: 12 })
    .map((pieces) => pieces.join(""))
    // Markdown gives these escapes the same meaning whether the person or Memento wrote them.
    .filter((typed) => !/\\[-=~]/.test(typed))
    .map((typed) => asBodyText(typed));
  fc.assert(
    fc.property(body, (text) => void expect(asBodyText(fromBodyText(text))).toBe(text)),
    { numRuns: 2000 },
  );
});
