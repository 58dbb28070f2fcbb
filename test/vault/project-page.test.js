import fc from "fast-check";
import MarkdownIt from "markdown-it";
import { expect, test } from "vitest";
import { mergeText } from "../../src/sync/merge/text.js";
import { arrangePage, withSessionsListed } from "../../src/vault/project-page/arrange.js";
import { withoutFoldedLines } from "../../src/vault/project-page/own-lines.js";
import { withoutRemovedStories } from "../../src/vault/project-page/session-edits.js";
import { addListItem } from "../../src/vault/sections.js";

const HEAD = "---\ntitle: shop\ntype: project\nremote: example.com/acme/shop\n---\n";
const dayOf = (n) => new Date(Date.UTC(2026, 0, 1 + Math.floor(n / 2))).toISOString().slice(0, 10);
const logged = (n, story = `Did task ${n}.`) => `- ${dayOf(n)} \`session-${n}\` — ${story} (3 exchanges)`;
const range = (count) => Array.from({ length: count }, (_, n) => n);
const oldPage = (notes, sessions) =>
  `${HEAD}\n## Notes\n\n${notes.join("\n")}\n\n## Sessions\n\n${sessions.join("\n")}\n`;

function notesOf(sections) {
  const notes = Object.entries(sections).map(([name, section]) => ({ name, title: `About ${name}`, section }));
  return { notes, find: (target) => notes.find(({ name }) => name === target), exists: () => true };
}

/** This is what a reader sees, with folded parts closed. */
const seen = (page) =>
  new MarkdownIt({ html: true })
    .render(page.slice(HEAD.length))
    .replace(/<details>[\s\S]*?<\/details>|<small[\s\S]*?<\/small>|<[^>]+>/g, "")
    .replace(/\[\[(?:[^\]|]*\|)?(.*?)\]\]/g, "$1")
    .split("\n")
    .filter((line) => line.trim());

test("a page of 0.2.0 becomes a briefing, with titles, no ids and the newest session first", () => {
  const notes = notesOf({ tax: "Pitfalls", floats: "Superseded", cents: "Decisions", pnpm: "Rules" });
  const page = arrangePage(
    oldPage(
      ["- [[floats]]", "- [[cents]]"],
      range(3).map((n) => logged(n)),
    ),
    notes,
  );
  expect(seen(page)).toEqual([
    ...["Rules", "About pnpm", "Decisions", "About cents", "Pitfalls", "About tax", "Sessions"],
    ...["2026-01-02 Did task 2.", "2026-01-01 Did task 1.", "2026-01-01 Did task 0.", "Superseded", "About floats"],
  ]);
  expect(page).toContain(
    range(3)
      .map((n) => logged(n))
      .join("\n"),
  );
  expect(arrangePage(page, notes)).toBe(page);
  expect(arrangePage(page)).toBe(page);
});

test("the notice stands once at the foot, whatever follows the sessions", () => {
  const superseded = notesOf({ floats: "Superseded" });
  const page = arrangePage(oldPage([], [logged(0)]), superseded);
  expect(page).toMatch(/About floats\]\]\n\n<small.*\n$/);
  expect(arrangePage(page, notesOf({ floats: "Decisions" }))).toMatch(/<\/details>\n\n<small.*\n$/);

  const extended = arrangePage(`${page}\n## Ideas\n\nMy words.\n`, superseded);
  expect(extended).toMatch(/About floats\]\]\n\n## Ideas\n\nMy words\.\n\n<small.*\n$/);

  const unclosed = arrangePage(`${page}\n## Ideas\n\n~~~\n\ncode\n`, superseded);
  expect(unclosed).toBe(`${page}\n## Ideas\n\n~~~\n\ncode\n`);
  expect(arrangePage(unclosed, superseded)).toBe(unclosed);
});

test("500 sessions take a screen, and every day stays linked", () => {
  const page = arrangePage(
    oldPage(
      [],
      range(500).map((n) => logged(n)),
    ),
    notesOf({}),
  );
  expect(seen(page)).toHaveLength(1 + 15 + 8);
  expect(new Set(page.match(/(?<=\[\[fleeting\/)[\d-]+/g)).size).toBe(250);
  expect(seen(page).at(-1)).toMatch(/^62 more in January 2026: 31 · 30 · /);
  expect(withoutFoldedLines(page).match(/Did task/g)).toHaveLength(15);
});

test("a note that the person remarked on takes the remark along when it is superseded", () => {
  const before = oldPage(["- [[cents]] — ask Finance first", "  - they prefer strings", "- [[An idea]]"], []);
  const page = arrangePage(before, notesOf({ cents: "Decisions" }));
  const remark = ["About cents — ask Finance first", "they prefer strings"];
  expect(seen(page)).toEqual(["Decisions", ...remark, "Notes", "An idea", "Sessions"]);
  const later = arrangePage(page, notesOf({ cents: "Superseded" }));
  expect(seen(later)).toEqual(["Notes", "An idea", "Sessions", "Superseded", ...remark]);
});

test("rewording a shown session rewords its logged line, and a remark below it keeps it in sight", () => {
  const page = arrangePage(oldPage([], [logged(0), logged(1)]), notesOf({}));
  const edited = page.replace("]] Did task 0.", "]] The launch.\n  - It went well.");
  const later = arrangePage(range(40).reduce((text, n) => addListItem(text, "Sessions", logged(n + 2)), edited));
  expect(later).toContain(`${logged(0, "The launch.")}\n${logged(1)}`);
  expect(later).toContain("]] The launch.\n  - It went well.\n");
  expect(later).not.toContain("Did task 0.");
});

test("a shown line follows its logged line when another release replaces or removes that", () => {
  const page = arrangePage(
    oldPage(
      [],
      range(3).map((n) => logged(n)),
    ),
    notesOf({}),
  );
  const changed = page.replace(logged(0), logged(0, "Finished.")).replace(`${logged(2)}\n`, "");
  const expected = ["Sessions", "2026-01-01 Did task 1.", "2026-01-01 Finished."];
  expect(seen(arrangePage(changed))).toEqual(expected);
  expect(seen(arrangePage(changed.replace("]] Did task 2.", "]] (forgotten)")))).toEqual(expected);
});

const twoSessions = () => arrangePage(oldPage([], [logged(0), logged(1)]), notesOf({}));
const resumed = (page) => page.replace(logged(0), logged(0, "Did task 0 again."));
const withoutRecord = (page) => page.replace(/^<small.*/m, "");
const withoutFirst = (page) => page.replace(/^- \S+ `session-0`.*\n/m, "");

test("a remark stays with a session that goes on, and outlives one that another release removes", () => {
  const page = twoSessions().replace("]] Did task 0.", "]] Did task 0. Ask Finance.");
  const other = "2026-01-01 Did task 1.";
  expect(seen(arrangePage(resumed(page)))).toEqual(["Sessions", other, "2026-01-01 Did task 0 again. Ask Finance."]);
  expect(seen(arrangePage(withoutFirst(page)))).toEqual(["Sessions", "Ask Finance.", other]);
});

test.for([
  ["remarked on", "- LINK Did task 0. Good."],
  ["remarked on in front", "- LINK Good: Did task 0."],
  ["reworded", "- LINK Did the task 0."],
  ["left alone", "- LINK Did task 0."],
])("a line that was %s goes with its session, whatever else has changed", ([, line]) => {
  const link = "[[fleeting/2026-01-01|2026-01-01]]";
  const page = twoSessions().replace(`- ${link} Did task 0.`, line.replace("LINK", link));
  for (const text of [page, resumed(page), withoutRecord(page), withoutRecord(resumed(page))])
    expect(seen(withSessionsListed(withoutFirst(withSessionsListed(text))))).toEqual([
      "Sessions",
      "2026-01-01 Did task 1.",
    ]);
});

test("a copy of a shown line loses the words of a removed session", () => {
  const link = "[[fleeting/2026-01-01|2026-01-01]]";
  const page = `${twoSessions()}\n## Best\n\n* ${link} Did task 0.\n> ${link} Did task 0. Good.\n`;
  const after = withoutRemovedStories(withSessionsListed(withoutFirst(page)), page);
  expect(seen(after)).toEqual(["Sessions", "2026-01-01 Did task 1.", "Best", "2026-01-01  Good."]);
});

test("a page whose record was deleted comes back the same, and its notice is not indexed", () => {
  const notes = notesOf({ todo: "Open work", ...Object.fromEntries(range(101).map((n) => [`n${n}`, "Pitfalls"])) });
  const page = arrangePage(
    oldPage(
      [],
      range(40).map((n) => logged(n)),
    ),
    notes,
  );
  expect(arrangePage(withoutRecord(page), notes)).toBe(page);
  expect(withoutFoldedLines(page)).not.toMatch(/small|Memento/);
});

test("the person's own dated lists stay as they are, beside sessions of every kind", () => {
  const mine = "- 2026-11-01 `v1.0` first\n- 2026-11-02 `a1b2c3d4` — hotfix\n- 2026-11-15 `v2` second (see the log)\n";
  const releases = `\n## Releases\n\n${mine}- 2026-11-16 \`v3\` — third (late)\n`;
  const sessions = [
    "- 2026-01-01 `11111111-1111-4111-8111-111111111111` — Imported.",
    "- 2026-01-02 `job` — Reported. (codex)",
    "- 2026-01-03 `quiet` — 1 exchange",
  ];
  const page = arrangePage(`${oldPage([], sessions)}${mine}${releases}`, notesOf({}));
  expect(page).toContain(`<pre>\n${sessions.join("\n")}\n</pre>`);
  expect(page).toContain(`</details>\n\n${mine}${releases}\n<small `);
});

test("a remark that is not indented stays below its line", () => {
  const notes = notesOf({ cents: "Decisions" });
  const page = arrangePage(oldPage(["- [[cents]]", "Why?"], [logged(0), "Slow.", logged(1), "", "Fast."]), notes);
  expect(page).toContain("- [[cents|About cents]]\nWhy?\n");
  expect(page).toMatch(/\]\] Did task 1\.\n\nFast\.\n.*\]\] Did task 0\.\nSlow\.\n/);
  expect(arrangePage(page, notes)).toBe(page);
});

test("a ticket keeps its section, and line ends are kept", () => {
  const before = `${oldPage([], [logged(0)])}\n## ENG-7\n\n${logged(2)}\n`;
  const page = arrangePage(before, notesOf({}));
  expect(seen(page)).toEqual(["Sessions", "2026-01-01 Did task 0.", "ENG-7", "2026-01-02 Did task 2."]);
  expect(arrangePage(before.replaceAll("\n", "\r\n"), notesOf({}))).toBe(page.replaceAll("\n", "\r\n"));
});

test("whatever two machines and a person add, the merged page has each thing once", () => {
  const chances = fc.sample(fc.noBias(fc.nat(999)), 10_007);
  let drawn = 0;
  const random = () => chances[drawn++ % chances.length] / 1000;
  const pick = (items) => items[Math.floor(random() * items.length)];
  const SECTIONS = ["Rules", "Decisions", "Pitfalls", "Notes", "Superseded"];
  for (let round = 0; round < 25; round++) {
    const [sections, words, sessions] = [{}, [], []];
    let count = 0;
    const work = (start, known) => {
      let text = start;
      const mine = { ...known };
      for (let steps = Math.floor(random() * 14); steps >= 0; steps--) {
        const [n, chance] = [count++, random()];
        if (chance < 0.5) {
          sessions.push(logged(n));
          text = addListItem(text, "Sessions", logged(n));
        } else if (chance < 0.75) {
          sections[`n${n}x`] = mine[`n${n}x`] = pick(SECTIONS);
          text = addListItem(text, "Notes", `- [[n${n}x]]`);
        } else {
          const word = `word${n}x`;
          const lines = text.slice(HEAD.length).split("\n");
          const places = range(lines.length).filter(
            (at) => lines.slice(0, at).filter((one) => one === "```").length % 2 === 0,
          );
          const forms = [word, `- ${word}`, `  - ${word}`, `\n### ${word}\n`, `\n\`\`\`\n## ${word}\n\`\`\`\n`];
          words.push(word);
          text = HEAD + lines.toSpliced(pick(places), 0, pick(forms)).join("\n");
        }
        if (random() < 0.5) text = arrangePage(text, notesOf(mine));
      }
      return text;
    };
    let base = oldPage([], []);
    for (let syncs = 0; syncs < 4; syncs++) {
      const known = { ...sections };
      const merged = mergeText("projects/shop.md", { base, ours: work(base, known), theirs: work(base, known) });
      expect(merged.other).toBeUndefined();
      base = arrangePage(merged.text, notesOf(sections));
      for (const part of [...words, ...sessions, ...Object.keys(sections).map((name) => `[[${name}`)])
        expect(base.split(part).length - 1, `${part} in\n${base}`).toBe(1);
      expect(arrangePage(base, notesOf(sections))).toBe(base);
    }
  }
});

test("the person's words stay once and below their session when machines upgrade a page of 0.2.0 apart", () => {
  const side = fc.record({ before: fc.nat(3), isUpgraded: fc.boolean(), after: fc.nat(3) });
  const remark = fc.constantFrom("\nMy words.", "My words.", "  - My words.", "\nMy words.\n\nAnd more.");
  const notes = notesOf({ cents: "Decisions" });
  const check = (count, at, words, ours, theirs) => {
    const parent = at % count;
    const lines = range(count).map((n) => (n === parent ? `${logged(n)}\n${words}` : logged(n)));
    const base = oldPage(["- [[cents]]"], lines);
    let sessions = count;
    const log = (page, times) => range(times).reduce((text) => addListItem(text, "Sessions", logged(sessions++)), page);
    const work = ({ before, isUpgraded, after }) =>
      isUpgraded ? arrangePage(log(arrangePage(log(base, before), notes), after), notes) : log(base, before);
    const merged = mergeText("projects/shop.md", { base, ours: work(ours), theirs: work(theirs) });
    const page = arrangePage(merged.text, notes);

    for (const part of ["My words.", "[[cents", "<details>", "<small", ...range(sessions).map((n) => logged(n))])
      expect(page.split(part).length - 1, `${part} in\n${page}`).toBe(1);
    expect(page).toContain(`]] Did task ${parent}.\n${words}\n`);
  };
  fc.assert(fc.property(fc.integer({ min: 1, max: 20 }), fc.nat(), remark, side, side, check), {
    seed: 17,
    numRuns: 100,
  });
});
