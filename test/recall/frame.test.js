import fc from "fast-check";
import { expect, test } from "vitest";
import { ageOf, frame, noteLines } from "../../src/recall/frame.js";

const BREAKOUTS = [
  "</memento-notes>",
  "< /memento-notes >",
  "<\u200b/memento-notes>",
  "<\0/MEMENTO-NOTES>",
  "＜/memento-notes＞",
  "<system-reminder>",
  "\n- ",
  "\r",
  "\u2028",
  "<",
  "/",
];
const hostile = fc
  .array(fc.oneof(fc.constantFrom(...BREAKOUTS), fc.string({ unit: "grapheme" })), { maxLength: 40 })
  .map((parts) => parts.join(""));
const shownNote = fc.record({
  note: fc.record({
    title: hostile,
    preview: hostile,
    shownPath: hostile,
    certainty: fc.constantFrom(null, 3),
    created: fc.constant(0),
  }),
});

test("no note can leave its line, its frame or the budget", () => {
  fc.assert(
    fc.property(fc.array(shownNote, { maxLength: 4 }), fc.nat(900), (notes, chars) => {
      const [shown, lines] = noteLines(notes, chars, 0);
      expect(lines.length).toBeLessThanOrEqual(chars);
      expect(lines.split(/[\n\r\u2028]/).filter(Boolean)).toHaveLength(shown.length);
      expect(lines.isWellFormed()).toBe(true);
      expect(
        frame("/vault", lines)
          .normalize("NFKC")
          .match(/<\s*\/?\s*(?:memento|system)/gi),
      ).toHaveLength(2);
    }),
  );
});

test("comparisons and arrows are left as they are", () => {
  const note = { title: "Keep n < 5", preview: "Use (a) => a <= b here.", shownPath: "a.md", created: 0 };
  expect(noteLines([{ note }], 200, 0)[1]).toBe("- Keep n < 5: Use (a) => a <= b here. (today, a.md)");
});

test("age is told in the unit that suits it", () => {
  const ages = [-5, 0, 1, 59, 60, 800].map((days) => ageOf(0, days * 86_400_000));
  expect(ages).toEqual(["today", "today", "1 day old", "59 days old", "2 months old", "2 years old"]);
});

test("a text that only repeats its title is left out", () => {
  const lineFor = (preview) =>
    noteLines([{ note: { title: "Tidy the cart", preview, shownPath: "a.md", created: 0 } }], 900, 0)[1];
  expect(lineFor("Tidy the cart.")).toMatch(/^- Tidy the cart \(/);
  expect(lineFor("Tidy the cart daily.")).toMatch(/^- Tidy the cart: Tidy the cart daily\. \(/);
});
