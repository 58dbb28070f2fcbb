import fc from "fast-check";
import { expect, test } from "vitest";
import { scrubCredentials, withoutCredentials } from "../../src/sync/address.js";
import { mergeText } from "../../src/sync/merge/text.js";
import { withConfirmation } from "../../src/vault/confirmation.js";
import { parseNote } from "../../src/vault/note.js";
import { addListItem } from "../../src/vault/sections.js";
import { setProperties } from "../../src/vault/set-properties.js";

const NOTE =
  "---\ntitle: Cents\ntags: [money, old]\ncertainty: 2\n---\n\nOne.\nTwo.\nThree.\n\n## Related\n\n- [[shop]]\n";
const merge = (path, base, ours, theirs) => mergeText(path, { base, ours: ours(base), theirs: theirs(base) });
const swap = (from, to) => (text) => text.replace(from, to);
const logged = (clock, id, exchanges) => `- ${clock} \`${id}\` [[shop]] — ${exchanges} exchanges — Asked`;
const log = (...lines) => `# 2026-12-01\n\n## Sessions\n\n${lines.join("\n")}\n`;

test("two confirmations, new links and changed lists are no conflict", () => {
  const side = (id, changes) => (text) =>
    addListItem(
      setProperties(withConfirmation(text, { sessionId: id, time: 0, quote: `Seen by ${id}.` }), changes),
      "Related",
      `- [[${id}]]`,
    );
  const { text, other } = merge(
    "notes/a.md",
    NOTE,
    side("a", { tags: ["money", "x"] }),
    side("b", { tags: ["money", "old", "y"], certainty: 5 }),
  );

  expect(other).toBeUndefined();
  expect(parseNote("a.md", text)).toMatchObject({
    tags: ["money", "y", "x"],
    certainty: 5,
    confirmedBy: ["b", "a"],
    links: ["shop", "b", "a"],
  });
  expect(text).toMatch(
    /Three\.\n\n## Evidence\n\nConfirmed.*\n\n> Seen by b\.\n\nConfirmed.*\n\n> Seen by a\.\n\n## Related\n/,
  );
});

test("a doubt that one side cleared goes, and one that the other added stays, with its date", () => {
  const base = setProperties(NOTE, { doubtful: ["old"], "doubtful-since": "2026-01-01" });
  const cleared = (text) => setProperties(text, { doubtful: null, "doubtful-since": null });
  const { text, other } = merge("notes/a.md", base, cleared, (before) =>
    setProperties(before, { doubtful: ["old", "new"] }),
  );
  expect([text, other]).toEqual([base.replace("doubtful: [old]", "doubtful: [new]"), undefined]);
});

test("edits of neighbouring lines merge; of one line, both versions are whole", () => {
  expect(merge("notes/a.md", NOTE, swap("One.", "1."), swap("Two.", "2."))).toEqual({
    text: NOTE.replace("One.\nTwo.", "1.\n2."),
  });
  const theirs = (text) => text.replace("One.", "Uno.").replace("Three.", "3.");
  expect(merge("notes/a.md", NOTE, swap("One.", "Eins."), theirs)).toEqual({
    text: theirs(NOTE).replace("Uno.", "Eins."),
    other: theirs(NOTE),
  });
});

test("two titles conflict, and line ends stay as they were", () => {
  const base = NOTE.replaceAll("\n", "\r\n");
  const [ours, theirs] = [swap("Cents", "Ours"), swap("Cents", "Theirs")];
  expect(merge("notes/a.md", base, ours, theirs)).toEqual({ text: ours(base), other: theirs(base) });
});

test("a session that both sides logged has one line, the later; a line that a person reworded stays", () => {
  const base = log(logged("09:00", "s", 2));
  const versions = {
    base,
    ours: log(logged("11:00", "s", 9)),
    theirs: log(logged("10:00", "s", 5), logged("10:30", "t", 2)),
  };
  expect(mergeText("fleeting/2026-12-01.md", versions)).toEqual({
    text: log(logged("10:30", "t", 2), logged("11:00", "s", 9)),
  });
  const reworded = `${logged("09:00", "s", 2)} (my remark)`;
  expect(mergeText("fleeting/2026-12-01.md", { ...versions, theirs: log(reworded) }).text).toContain(reworded);
});

test("of two lines on the same work, one that Memento wrote here gives way, a hook's first", () => {
  const line = (story) => `- 09:00 \`s\` [[shop]] — 2 exchanges — ${story}`;
  const [hooks, summary, other] = [line("Fix it → Done."), line("It works. · [[a|A]]"), line("It is fixed.")];
  const merged = (ours, theirs, own) =>
    mergeText("fleeting/2026-12-01.md", { base: "", ours: log(ours), theirs: log(theirs) }, (_id, text) =>
      own.includes(text),
    ).text;
  expect(merged(summary, hooks, [hooks, summary])).toBe(log(summary));
  expect(merged(hooks, summary, [hooks])).toBe(log(summary));
  expect(merged(summary, other, [hooks, summary])).toBe(log(other));
  expect(merged(summary, other, [hooks]).match(/^- /gm)).toHaveLength(2);
});

/** Each edit adds a new line under a heading, or removes or replaces one that is there. */
const edits = fc.array(
  fc.record({
    kind: fc.constantFrom("add", "remove", "replace"),
    at: fc.nat(20),
    section: fc.constantFrom("Notes", "Sessions", "A-1", "B-2"),
  }),
  { maxLength: 8 },
);
const itemsOf = (text) => text.split("\n").filter((line) => line.startsWith("- "));
const sectionOf = (text, line) =>
  text
    .slice(0, text.indexOf(`${line}\n`))
    .match(/^## .*/gm)
    .at(-1);

function applied(text, name, steps) {
  return steps.reduce((current, { kind, at, section }, number) => {
    const [line, items] = [`- ${name} ${number}`, itemsOf(current)];
    if (kind === "add" || items.length === 0) return addListItem(current, section, line);
    return current.replace(`${items[at % items.length]}\n`, kind === "remove" ? "" : `${line}\n`);
  }, text);
}

const versionsFrom = (start, [first, second, third]) => {
  const base = applied(start, "base", first);
  return { base, ours: applied(base, "ours", second), theirs: applied(base, "theirs", third) };
};

test("a log has exactly the lines that neither side removed, each once and under its heading", () => {
  fc.assert(
    fc.property(fc.tuple(edits, edits, edits), (steps) => {
      const versions = versionsFrom("---\ntitle: shop\n---\n\n## Notes\n\n## Sessions\n", steps);
      const [ours, theirs] = [itemsOf(versions.ours), itemsOf(versions.theirs)];
      const wanted = [...new Set([...ours, ...theirs])].filter(
        (line) => !line.includes("base") || (ours.includes(line) && theirs.includes(line)),
      );
      const { text, other } = mergeText("projects/shop.md", versions);

      expect(other).toBeUndefined();
      expect(itemsOf(text).sort()).toEqual(wanted.sort());
      for (const line of wanted)
        expect(sectionOf(text, line)).toBe(sectionOf(ours.includes(line) ? versions.ours : versions.theirs, line));
      // What a sync that was cut short does next.
      expect(itemsOf(mergeText("projects/shop.md", { ...versions, ours: text }).text).sort()).toEqual(wanted);
    }),
  );
});

test("every line that a side wrote in a note is in one of the versions that are kept", () => {
  fc.assert(
    fc.property(fc.tuple(edits, edits, edits), (steps) => {
      const versions = versionsFrom(NOTE, steps);
      const { text, other = text } = mergeText("notes/a.md", versions);
      expect(itemsOf(text)).toEqual(
        expect.arrayContaining(itemsOf(versions.ours).filter((line) => line.includes("ours"))),
      );
      expect(itemsOf(other)).toEqual(
        expect.arrayContaining(itemsOf(versions.theirs).filter((line) => line.includes("theirs"))),
      );
      expect(new Set(itemsOf(text)).size).toBe(itemsOf(text).length);
    }),
  );
});

test.each([
  ["https://me:hunter22@example.com/a/b.git", "https://example.com/a/b.git"],
  ["https://hunter22@example.com:8443/b.git", "https://example.com:8443/b.git"],
  ["https://me:p@ss/hunter22@example.com/b.git", "https://example.com/b.git"],
  ["https://example.com/b.git?token=hunter22", "https://example.com/b.git"],
  ["ssh://git:hunter22@example.com/b.git", "ssh://git@example.com/b.git"],
  ["https://example.com/@me/b.git", "https://example.com/@me/b.git"],
  ["git@example.com:a/b.git", "git@example.com:a/b.git"],
])("%s is shown as %s", (url, shown) => {
  expect(withoutCredentials(url)).toBe(shown);
  expect(scrubCredentials(`unable to access '${url}'`, url)).not.toContain("hunter22");
});
