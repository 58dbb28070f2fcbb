import fc from "fast-check";
import { expect, test } from "vitest";
import { withConfirmation, withoutConfirmation } from "../../src/vault/confirmation.js";
import { withDoubts, withDoubtsDismissed } from "../../src/vault/doubts.js";
import { parseNote } from "../../src/vault/note.js";
import { asBodyText } from "../../src/vault/plain-text.js";

const BODIES = ["Claim.\n\n## Evidence\n\n> Said.\n\n## Related\n\n- [[a]]\n", "Claim.\n\n## Evidence\n\n> Said.\n"];
const notes = fc
  .record({
    certainty: fc.integer({ min: 1, max: 5 }),
    body: fc.constantFrom(...BODIES),
    end: fc.constantFrom("\n", "\r\n"),
  })
  .map(({ certainty, body, end }) =>
    `---\ntitle: T # mine\ncertainty: ${certainty}\n---\n\n${body}`.replaceAll("\n", end),
  );
const piece = fc.oneof(
  fc.string(),
  fc.constantFrom("\n", "\n\n", "## Related", "```", "-->", "<!--", ": ", "#", ",", "$&", "> "),
);
const texts = fc.array(piece, { maxLength: 8 }).map((pieces) => `x${pieces.join("")}x`);

test("confirmations can be taken back in any order, and leave the note as it was but for its certainty", () => {
  fc.assert(
    fc.property(notes, fc.array(texts, { minLength: 1, maxLength: 4 }), fc.boolean(), (note, quotes, backwards) => {
      const ids = quotes.map((_, at) => `session-${at}`);
      const confirm = (text, quote, at) =>
        withConfirmation(text, { sessionId: ids[at], time: 0, quote: asBodyText(quote), certainty: 4 });
      const { certainty } = parseNote("", note);
      const confirmed = quotes.reduce(confirm, note);
      expect(parseNote("", confirmed)).toMatchObject({
        confirmedBy: ids,
        certainty: Math.max(certainty, Math.min(ids.length > 1 ? 5 : 4, certainty + ids.length)),
      });
      expect(quotes.reduce(confirm, confirmed)).toBe(confirmed);
      expect((backwards ? ids.toReversed() : ids).reduce(withoutConfirmation, confirmed)).toBe(note);
    }),
  );
});

test("a pattern stays at certainty 3, and a note without frontmatter gains some", () => {
  const confirmation = { sessionId: "s", time: 0, quote: "Again." };
  expect(parseNote("", withConfirmation("---\nsource: inception\ncertainty: 3\n---\n", confirmation)).certainty).toBe(
    3,
  );
  expect(withConfirmation("Mine.\n\n## Related\n\n- [[a]]\n", confirmation)).toMatch(
    /^---\ncertainty: 3\nconfirmed-by: \[s\]\n---\nMine\.\n\n## Evidence\n\nConfirmed .*\n\n> Again\.\n\n## Related\n/,
  );
});

test("any reason is read back as it was given, and lifting it restores the note", () => {
  fc.assert(
    fc.property(notes, texts, (note, reason) => {
      const marked = withDoubts(note, "code", [reason]);
      expect(parseNote("", marked).doubts).toEqual([reason.replace(/\s+/g, " ")]);
      expect(withDoubts(marked, "sources", [])).toBe(marked);
      expect(withDoubts(marked, "code", [])).toBe(note);
    }),
  );
});

test("a dismissed doubt is not raised again while it lasts, and a person's own is never lifted", () => {
  const doubts = (text) => parseNote("", text).doubts;
  const dismissed = withDoubtsDismissed(withDoubts("---\ntitle: T\n---\n", "code", ["a is gone"]));
  expect(doubts(withDoubts(dismissed, "code", ["a is gone", "b is gone"]))).toEqual(["b is gone"]);
  expect(doubts(withDoubts(withDoubts(dismissed, "code", []), "code", ["a is gone"]))).toEqual(["a is gone"]);
  expect(doubts(withDoubts("---\ndoubtful: ask Sam\n---\n", "code", []))).toEqual(["ask Sam"]);
});

test.each(["certainty: high", "Certainty: 0.8", "certainty: 3 of 10", "date: 01/02/2026"])(
  "a note with `%s` is confirmed, and keeps that line",
  (line) => {
    const confirmed = withConfirmation(`---\n${line}\n---\nClaim.\n`, { sessionId: "later", time: 0 });
    expect([confirmed, parseNote("", confirmed).confirmedBy]).toEqual([
      expect.stringContaining(`${line}\n`),
      ["later"],
    ]);
  },
);
