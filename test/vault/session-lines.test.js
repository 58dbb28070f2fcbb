import fc from "fast-check";
import { expect, test } from "vitest";
import { findLinks } from "../../src/vault/links.js";
import { formatSessionLine, parseDailyLog, parseSessionLine } from "../../src/vault/session-lines.js";

const DAY = "2026-03-02";
const session = {
  day: DAY,
  time: "09:05",
  id: "abc-1",
  project: "shop",
  branch: "fix/cart",
  counts: "6 exchanges, 2 files edited",
  summary: "Totals round once — at the end.",
  notes: [{ name: "round-once", title: "Round once" }],
};
const LINE =
  "- 09:05 `abc-1` [[shop]] (fix/cart) — 6 exchanges, 2 files edited — Totals round once — at the end. · [[round-once|Round once]]";

test("a line has the summary, and then its notes by their titles", () => {
  expect(formatSessionLine(session, "[[shop]]")).toBe(LINE);
  expect(parseSessionLine(LINE, DAY)).toEqual(session);
});

test.each([
  ["another bullet", LINE.replace("- 09", "* 9"), {}],
  ["a tick and an indent", `  ${LINE.replace("- ", "- [x] ")}  `, {}],
  ["no time", LINE.replace("09:05 ", ""), { time: "" }],
  ["no counts", LINE.replace("6 exchanges, 2 files edited — ", ""), { counts: "" }],
  ["no branch", LINE.replace(" (fix/cart)", ""), { branch: undefined }],
  ["a project whose name is shared", LINE.replace("[[shop]]", "[[projects/shop|shop]]"), {}],
  [
    "a link in the sentence",
    LINE.replace("Totals", "[[totals|Sums]]"),
    { summary: "Sums round once — at the end.", notes: [{ name: "totals", title: "Sums" }, ...session.notes] },
  ],
  [
    "0.2.0's story",
    "- 09:05 `abc-1` [[shop]] (fix/cart) — 1 exchange — fix \\[\\[it]] → Done.",
    { counts: "1 exchange", summary: "fix [[it]] → Done.", notes: [] },
  ],
  [
    "memento-vault's folder",
    "- 09:05 `abc-1` /home/ana/shop (fix/cart) — 3 exchanges",
    { counts: "3 exchanges", summary: "", notes: [] },
  ],
])("a line with %s is read", (_name, line, changed) => {
  expect(parseDailyLog(`\uFEFF# ${DAY}\r\n\r\n- \`ls\` lists files\r\n${line}`, DAY)).toEqual([
    { ...session, ...changed },
  ]);
});

test("any summary and title stay text, and the line links only its project and its notes", () => {
  const pieces = [
    "[[",
    "]]",
    "[",
    "]",
    "|",
    "!",
    "<b",
    "%%",
    "#tag",
    " · ",
    " — ",
    "(",
    ")",
    "\\",
    "\n",
    "`",
    "é",
    "a",
  ];
  const text = fc.array(fc.constantFrom(...pieces), { maxLength: 8 }).map((list) => `x${list.join("")}`);
  const check = (summary, title) => {
    const line = formatSessionLine({ ...session, summary, notes: [{ name: "one", title }] }, "[[shop]]");
    const read = parseSessionLine(line, DAY);
    expect(
      read.notes.map(({ name }) => name),
      line,
    ).toEqual(["one"]);
    expect(findLinks(line), line).toEqual(["shop", "one"]);
    const bare = (words) => words.replace(/[\\`\s]/g, "");
    expect(bare(read.summary), line).toBe(bare(summary));
  };
  fc.assert(fc.property(text, text, check), { numRuns: 2000 });
});
