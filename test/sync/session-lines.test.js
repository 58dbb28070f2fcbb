import { expect, test } from "vitest";
import { mergeLogBody } from "../../src/sync/merge/log-body.ts";

const log = (story) => `## Sessions\n\n- 09:00 \`one\` [[shop]] — 2 exchanges — ${story}\n`;

test.each([
  ["a move and a forget", "Done. · [[moved|A]] · [[b|B]]", "Done. · [[a|A]]", "Done. · [[moved|A]]"],
  [
    "a remark and a move",
    "Done well. · [[a|A]] · [[b|B]]",
    "Done. · [[a|A]] · [[c|B]]",
    "Done well. · [[a|A]] · [[c|B]]",
  ],
  ["two forgets", "Done. · [[b|B]]", "Done. · [[a|A]]", "Done."],
])("%s on two machines leave a session one line", (_, one, other, merged) => {
  const base = log("Done. · [[a|A]] · [[b|B]]");
  for (const [ours, theirs] of [
    [one, other],
    [other, one],
  ])
    expect(mergeLogBody({ base, ours: log(ours), theirs: log(theirs) }, () => false)).toBe(log(merged));
});

test("two rewordings of a line both stay", () => {
  const bodies = { base: log("Done."), ours: log("Mine."), theirs: log("Yours.") };
  expect(mergeLogBody(bodies, () => false)).toMatch(/Yours\.[\s\S]*Mine\./);
});

test("of two lines that forgets have cut, the shorter stays, unless the longer has the person's remark", () => {
  const page = (story) => `- 2026-12-01 \`one\` — Why? → ${story} (1 exchange)\n`;
  const merge = (ours, theirs) =>
    mergeLogBody({ base: page("About tax: it rounds."), ours: page(ours), theirs: page(theirs) }, () => false);
  expect(merge("About tax: (forgotten).", "(forgotten)")).toBe(page("(forgotten)"));
  expect(merge("(forgotten)", "About tax: (forgotten).")).toBe(page("(forgotten)"));
  expect(merge("(forgotten) Ask Sam.", "(forgotten)")).toBe(page("(forgotten) Ask Sam."));
});

test.each([
  ["- [ ] `deploy` [[shop]]\n", "- [ ] `deploy` [[blog]]\n"],
  ["- `config` /etc/shop.conf\n", "- `config` /etc/blog.conf\n"],
  ["- 14:00 `deploy`\n", "- 16:00 `deploy`\n"],
])("the person's own lines %j and %j are not one session's, so both stay", (ours, theirs) => {
  const merged = mergeLogBody({ base: "", ours, theirs }, () => false);
  for (const line of [ours, theirs]) expect(merged).toContain(line);
});
