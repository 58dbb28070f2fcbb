import { cpSync, symlinkSync } from "node:fs";
import { expect, test } from "vitest";
import { dataPath, hasData } from "../support/data.js";
import { NotesFolder } from "../support/notes-folder.js";
import { Sandbox } from "../support/sandbox.js";

// @module-tag slow

test("mv rewrites every form of link, and nothing else", { tags: "quick" }, async () => {
  const linking = ({ name, path, address, quoted = name }) =>
    `---\r\nup: "[[${name}]]"\r\nalso: '[[${quoted}]]'\r\nsupersedes: ${name}\r\n---\r\n` +
    `[[${name}]] ![[${name}#^b]] [[${name}#H|old]] | [[${name}\\|x]] | [[${name}.md]] [[${path}]]\r\n` +
    `[old](${address}.md#h "old")\r\n[ref]: ${address}.md\r\n` +
    "[[older]] [[The title]] old `[[old]]` [w](https://x.org/old.md)\r\n```\r\n[[old]]\r\n```\r\n";
  const box = new NotesFolder({
    "a/old.md": "# The title\n",
    "older.md": "",
    "b/from.md": linking({ name: "old", path: "a/old", address: "../a/old" }),
  });

  const result = await box.json(["mv", "old", "c/Bob's (new)"]);

  expect(result).toEqual({ id: "c/Bob's (new)", path: "c/Bob's (new).md", from: "a/old.md", relinked: ["b/from.md"] });
  expect(box.read("b/from.md")).toBe(
    linking({ name: "Bob's (new)", quoted: "Bob''s (new)", path: "c/Bob's (new)", address: "../c/Bob's%20%28new%29" }),
  );
});

test("a moved note's own links and attachments still lead where they did", async () => {
  const box = new NotesFolder({
    "a/n.md": "![](img/p.png) [s](./s.md) [[s]] [[n#top]] [gone](gone.md)",
    "a/img/p.png": "",
    "a/s.md": "",
    "s.md": "",
    "b/s2.md": "",
  });
  await box.json(["mv", "n", "b"]);
  expect(box.read("b/n.md")).toBe("![](../a/img/p.png) [s](../a/s.md) [[s]] [[n#top]] [gone](gone.md)");
});

test("a name that another note has too is told apart by its folder, in links to either", async () => {
  const box = new NotesFolder({
    "a/old.md": "",
    "deep/er/plan.md": "",
    "b/from.md": "[[OLD]] [[plan]]",
    "c/old.md": "",
    "c/own.md": "[[old]]",
  });
  await box.json(["mv", "a/old", "plan"]);
  expect([box.read("b/from.md"), box.read("c/own.md")]).toEqual(["[[a/plan]] [[deep/er/plan]]", "[[old]]"]);
});

test("mv refuses a name that is taken, unfit or outside, and a symbolic link", async () => {
  const box = new NotesFolder({ "a.md": "a", "b.md": "b" });
  symlinkSync("a.md", box.resolve("link.md"));
  const refusals = {
    B: "exists already",
    "x#y": "breaks links",
    "../x": "leads out",
    ".git/x": "leads out",
    ".x": "hidden",
    "b.md/x": "not a folder",
    a: "already",
  };

  for (const [to, cause] of Object.entries(refusals)) expect(await box.refusal(["mv", "a", to])).toContain(cause);
  expect(await box.refusal(["mv", "link", "c"])).toContain("symbolic link");
  expect(box.contents()).toEqual({ "a.md": "a", "b.md": "b", "link.md": "a" });
});

test("a move, a trashing and a restoring are a commit each", { tags: "quick" }, async () => {
  const box = new Sandbox();
  await box.json(["new", "Old"]);
  await box.json(["new", "From", "--stdin"], { input: "[[old]]" });
  for (const args of [
    ["mv", "old", "new"],
    ["trash", "new"],
    ["restore", "new"],
  ])
    await box.json(args);

  expect(box.git(["log", "-3", "--format=%s"]).split("\n")).toEqual([
    "Restore notes/new",
    "Trash notes/new",
    "Move notes/old to notes/new",
  ]);
  expect(box.git(["status", "--porcelain"])).toBe("");
});

test("trash keeps the folders and every version, and restore never overwrites", async () => {
  const box = new NotesFolder({ "a/b/n.md": "# First\n" });
  await box.json(["trash", "n"]);
  box.write("a/b/n.md", "# Second\n");
  expect(await box.refusal(["restore", "n"])).toContain("Another note is at a/b/n.md");
  await box.json(["trash", "n"]);
  expect(box.contents()).toEqual({ ".trash/a/b/n.md": "# First\n", ".trash/a/b/n.trashed-2.md": "# Second\n" });
  expect(await box.ids("ls")).toEqual([]);
  expect(await box.json(["restore"])).toEqual([{ id: "a/b/n", path: "a/b/n.md", title: "Second" }]);

  await box.json(["restore", "second"]);
  await box.json(["mv", "n", "m"]);
  await box.json(["restore", "a/b/n"]);

  expect(box.contents()).toEqual({ "a/b/m.md": "# Second\n", "a/b/n.md": "# First\n" });
  expect(await box.refusal(["restore", "n"])).toContain("No note in the trash");
});

test.runIf(hasData).each(["kepano-obsidian", "knowledge-garden"])(
  "moving the most linked notes of %s keeps every link",
  async (name) => {
    const box = new NotesFolder();
    cpSync(dataPath("obsidian", name), box.vault, { recursive: true });
    const graph = (notes, rename = (id) => id) =>
      Object.fromEntries(notes.map(({ id, links }) => [rename(id), links.map(rename).sort()]));
    const before = await box.json(["ls"]);
    const hubs = before
      .toSorted((a, b) => b.backlinks.length - a.backlinks.length)
      .slice(0, 5)
      .map(({ id }) => id);

    for (const [number, id] of hubs.entries()) await box.json(["mv", id, `moved/hub ${number}`]);

    expect(graph(await box.json(["ls"]))).toEqual(
      graph(before, (id) => (hubs.includes(id) ? `moved/hub ${hubs.indexOf(id)}` : id)),
    );
  },
);
