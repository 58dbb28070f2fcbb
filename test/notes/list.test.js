import { expect, test } from "vitest";
import { NotesFolder } from "../support/notes-folder.js";

// @module-tag slow

const note = (properties, body = "About the cache.") => `---\n${properties}\n---\n${body}\n`;
const FILES = {
  "work/old.md": note("date: 2020-01-05\ntype: decision\ntags: [Été, db/redis]\nproject: shop\nsource: mcp"),
  "work/deep/mid.md": note("date: March 3, 2023\ntype: bugfix\ntags: db", "The cache, and [[old]]."),
  "workshop/new.md": note(`date: ${new Date().toISOString()}\nproject: "[[Shop]]"`, "The cache. #100% #dbx"),
};

test("ls gives the newest first with their links, and leaves the folder as it was", { tags: "quick" }, async () => {
  const box = new NotesFolder(FILES);
  const notes = await box.json(["ls"]);

  expect(notes.map(({ id }) => id)).toEqual(["workshop/new", "work/deep/mid", "work/old"]);
  expect(notes[2]).toEqual({
    id: "work/old",
    path: "work/old.md",
    title: "old",
    folder: "work",
    tags: ["Été", "db/redis"],
    type: "decision",
    project: "shop",
    source: "mcp",
    links: [],
    backlinks: ["work/deep/mid"],
    created: "2020-01-05T00:00:00.000Z",
    modified: expect.stringMatching(/^\d{4}-.*Z$/),
    preview: "About the cache.",
  });
  expect((await box.run(["ls", "--type", "bugfix"])).stdout).toBe("work/deep/mid\t2023-03-03\tmid\t#db\n");
  expect(await box.ids("ls", "--limit", "1")).toEqual(["workshop/new"]);
  expect(box.contents()).toEqual(FILES);
});

test.each([
  ["--tag db", ["work/deep/mid", "work/old"]],
  ["--tag #éTÉ --tag db", ["work/old"]],
  ["--tag d*", []],
  ["--folder ./work/", ["work/deep/mid", "work/old"]],
  ["--type Decision", ["work/old"]],
  ["--project shop", ["work/old", "workshop/new"]],
  ["--project ./shop", ["work/old", "workshop/new"]],
  ["--source mcp", ["work/old"]],
  ["--since 2023-03-03", ["work/deep/mid", "workshop/new"]],
  ["--since 7d --project shop", ["workshop/new"]],
])("%s narrows ls and search alike", async (flags, ids) => {
  const box = new NotesFolder(FILES);
  expect((await box.ids("ls", ...flags.split(" "))).sort()).toEqual(ids);
  expect((await box.ids("search", "cache", ...flags.split(" "))).sort()).toEqual(ids);
});

test("--since refuses what it cannot place", async () => {
  const box = new NotesFolder(FILES);
  expect(await box.refusal(["ls", "--since", "lately"])).toContain("neither a date nor an age");
  expect(await box.refusal(["ls", "--since", "01/02/2024"])).toContain("day first or month first");
});

test("a note with broken frontmatter is listed, found, and reported by doctor", async () => {
  const box = new NotesFolder({ "broken.md": note("title: Fix: the cache\ntags: [a"), ...FILES });

  expect((await box.json(["search", "fix"]))[0]).toMatchObject({ id: "broken", title: "Fix: the cache" });
  expect(await box.ids("ls")).toContain("broken");
  expect((await box.run(["doctor"])).stdout).toMatch(/notes +broken\.md: /);
});

test("cat takes an id, a path, a file name, a title, an alias or a link, and prints the text exactly", {
  tags: "quick",
}, async () => {
  const text = "---\r\ntitle: Café  rules\r\naliases: [House rules]\r\n---\r\nNo newline at the end";
  const box = new NotesFolder({ "a/b/rules.md": text });
  const names = [
    "a/b/rules",
    "./a/b/rules.md",
    box.resolve("a/b/rules.md"),
    "RULES",
    "b/rules",
    "cafe\u0301 rules",
    "house rules",
    "[[rules#x|y]]",
  ];

  for (const name of names) expect((await box.run(["cat", name])).stdout, name).toBe(text);
  expect(await box.json(["cat", "rules"])).toMatchObject({
    id: "a/b/rules",
    text,
    hash: expect.stringMatching(/^[\da-f]{64}$/),
  });
});

test("cat lists the candidates for an ambiguous name, suggests for a wrong one, and stays in the folder", async () => {
  const box = new NotesFolder({ "a/todo.md": "", "b/todo.md": "", "deployment.md": "", "../outside.md": "" });

  expect(await box.refusal(["cat", "todo"])).toContain("a/todo, b/todo");
  expect(await box.refusal(["cat", "deplyoment"])).toContain("Did you mean deployment?");
  expect(await box.refusal(["cat", "../outside.md"])).toContain("leads out of the vault");
  expect(await box.refusal(["cat", `${box.home}/outside.md`])).toContain("No note is called");
});
