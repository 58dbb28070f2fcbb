import fc from "fast-check";
import { expect, test } from "vitest";
import { generatedMark, revisedPattern } from "../../src/inception/pattern-text.js";
import { parseNote } from "../../src/vault/note.js";
import { formatBody, formatFrontmatter } from "../../src/vault/note-text.js";
import { asBodyText } from "../../src/vault/plain-text.js";

const FIRST = { title: "First title", body: "The first wording.\n\nIt has two paragraphs." };
const pattern = (wording) =>
  formatFrontmatter({ title: wording.title, certainty: 3, generated: generatedMark(wording) }) +
  formatBody(wording.body, [], ["[[a]]"]);
const revise = (text, wording) =>
  revisedPattern(text, { tags: [], certainty: 2, sources: ["[[a]]"], keepsProject: true, ...wording });

const pieces = fc.constantFrom("word", " ", "\n", "\n\n", "```", "## Related", "---", "- ", "$&", "[[a]]", "é", ": ");
const markdown = fc.array(pieces, { maxLength: 12 }).map((parts) => asBodyText(`Model ${parts.join("")}`));

test("any wording of the model's is replaced whole by the next, with either line end", () => {
  fc.assert(
    fc.property(markdown, markdown, fc.constantFrom("\n", "\r\n"), (earlier, later, lineEnd) => {
      const text = pattern({ title: "Earlier", body: earlier }).replaceAll("\n", lineEnd);
      const note = parseNote("", revise(revise(text, { title: "a: #b", body: later }), FIRST));
      expect(note.title).toBe(FIRST.title);
      expect(note.body).toBe(formatBody(FIRST.body, [], ["[[a]]"]).replaceAll("\n", lineEnd));
    }),
  );
});

test("what a person types anywhere in the text outlasts two refreshes, and only the last wording is added", () => {
  const text = pattern(FIRST);
  const place = fc.integer({ min: text.indexOf(FIRST.body), max: text.length });
  fc.assert(
    fc.property(place, fc.constantFrom("MINE", "\nMINE\n", "\n\n## MINE\n\n"), (at, typed) => {
      const edited = text.slice(0, at) + typed + text.slice(at);
      const revised = revise(revise(edited, { title: "Second", body: "Second." }), { title: "Third", body: "Third." });
      expect(revised).toContain(edited.split("\n").find((line) => line.includes("MINE")));
      expect(revised.match(/^(?:Second|Third)\.$/gm)).toEqual(["Third."]);
    }),
  );
});

test("a title and a certainty that the person set are kept", () => {
  const edited = pattern(FIRST).replace("First title", "My title").replace("certainty: 3", "certainty: 5");
  const twice = revise(revise(edited, { title: "Second", body: "Second." }), { title: "Third", body: "Third." });
  expect(parseNote("", twice)).toMatchObject({ title: "My title", certainty: 5 });
});

test("beside an edited text, the new wording goes above the evidence", () => {
  const edited = pattern(FIRST)
    .replace("first", "edited")
    .replace("## Related", "## Evidence\n\n> Said.\n\n## Related");
  expect(revise(edited, { title: "Second", body: "Second." })).toContain("two paragraphs.\n\nSecond.\n\n## Evidence");
});
