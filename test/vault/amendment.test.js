import { expect, test } from "vitest";
import { mergeAmended } from "../../src/sync/merge/amendments.ts";
import { amendmentsIn, withAmendment, withoutAmendments } from "../../src/vault/amendment.js";
import { withoutHiddenText } from "../../src/vault/comments.js";
import { asBodyText } from "../../src/vault/plain-text.js";
import { setProperties } from "../../src/vault/set-properties.js";
import { claimIn, isAsGenerated, withClaim, withWordingMark } from "../../src/vault/wording.js";

const NOTE = withWordingMark(
  "---\ntitle: Round once\ntags: [money]\ncertainty: 3\n---\n\nRound at the end. Use cents.\n\n## Evidence\n\n> We round last.\n\n## Related\n\n- [[shop]]\n",
);

const amended = (text, sessionId, claim, properties = {}) =>
  withAmendment(text, setProperties(withClaim(text, claim), properties), {
    sessionId,
    time: Date.now(),
    quotes: [`Said in ${sessionId}.`],
  });

const CHAIN = [
  ["one", "Round at the end. Zebra rule.", { title: "Round zebra", tags: ["money", "zebra"], certainty: 4 }],
  ["two", "Round at the end. Zebra rule. Yak rule.", { tags: ["money", "zebra", "yak"] }],
  ["three", "Zebra rule. Yak rule.\n\nGnu `a --> $& b` rule.", { title: "Round gnu" }],
];
const WORDS = { one: /zebra/i, two: /yak/i, three: /gnu/i };

test.each(
  ["one two three", "one three two", "two one three", "two three one", "three one two", "three two one"].flatMap(
    (order) => ["\n", "\r\n"].map((lineEnd) => [order, lineEnd]),
  ),
)("forgetting sessions %s leaves the others' words, and at last the first note (%j)", (order, lineEnd) => {
  const first = NOTE.replaceAll("\n", lineEnd);
  let text = CHAIN.reduce((note, step) => amended(note, ...step), first);
  const left = new Set(Object.keys(WORDS));
  for (const session of order.split(" ")) {
    text = withoutAmendments(text, session);
    left.delete(session);
    expect(text).not.toMatch(WORDS[session]);
    for (const other of left) expect(claimIn(text)).toMatch(WORDS[other]);
    expect(isAsGenerated(text)).toBe(true);
  }
  expect(text).toBe(first);
});

test("forgetting an amendment keeps what the person wrote since, which stays theirs", () => {
  const edited = amended(NOTE, ...CHAIN[0]).replace("Zebra rule.\n", "Zebra rule. Ask finance first.\n");
  const text = withoutAmendments(edited, "one");
  expect([claimIn(text), isAsGenerated(text), /zebra/i.test(text)]).toEqual([
    "Round at the end. Ask finance first.",
    false,
    false,
  ]);
});

test.each([
  "a `-->` b",
  "`<!--` and %% x",
  "one ` tick",
  'say "\\n" $1',
  "```\nAmended on 2026-01-01. <!-- session x {} -->\n```",
  "价格。税",
])("the earlier wording %j stays hidden in its comment, and comes back whole", (claim) => {
  const before = withWordingMark(withClaim(NOTE, asBodyText(claim)));
  const text = amended(before, "one", "Other words.");
  expect(amendmentsIn(text)).toHaveLength(1);
  expect(withoutHiddenText(text)).toMatch(/^Amended on [\d-]+\.$/m);
  expect(withoutAmendments(text, "one")).toBe(before);
});

test("forgetting an amendment keeps the wording that another machine gave the note at the same time", () => {
  const theirs = /\n\nAmended on .*/.exec(amended(NOTE, "two", "Round at the end. Yak rule."))[0];
  const ours = amended(NOTE, "one", "Round at the end. Zebra rule.");
  expect(withoutAmendments(ours.replace("\n\n## Related", `${theirs}$&`), "two")).toBe(ours);
});

test("a forgotten sentence goes from a later wording, though the note that it links to was renamed", () => {
  const first = amended(NOTE, "one", "Round at the end. Zebra rule, as in [[old-name]].");
  const second = amended(first, "two", "Round at the end. Zebra rule, as in [[old-name]]. Yak rule.");
  const left = withoutAmendments(second.replaceAll("[[old-name]]", "[[new-name]]"), "one");
  expect(left).not.toMatch(WORDS.one);
  expect(claimIn(left)).toMatch(WORDS.two);
});

test.each([
  ["Round at the end.", " Use cents.", " Tax comes last."],
  ["最後に丸める。", "単位はセント。", "税は最後に足す。"],
])("what two machines add to the claim %s is all kept in one note", (claim, here, there) => {
  const base = withWordingMark(withClaim(NOTE, claim));
  const [ours, theirs] = [amended(base, "one", claim + here), amended(base, "two", claim + there)];
  const claims = mergeAmended({ base, ours, theirs }, (texts) => `${claimIn(texts.ours)}|${claimIn(texts.theirs)}`);
  expect(claims.split("|").map((text) => text.trim())).toEqual(Array(2).fill(claim + there + here));
});
