import { rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { isSyncCopy } from "../../src/vault/conflict-copies.js";
import { splitCode } from "../../src/vault/markdown-code.js";
import { parseNote, readNote } from "../../src/vault/note.js";
import { Sandbox } from "../support/sandbox.js";

// @module-tag slow

const TEXT =
  "Settlement exports lost the last hour of the month, because the window closed in UTC and not in Lisbon time.\n";
const recalled = async (box, prompt) => (await box.json(["recall", prompt])).notes.map(({ path }) => path).sort();
const found = async (box, query) => (await box.json(["search", query])).map(({ path }) => path).sort();

test("the copies of every sync tool are told from notes with like names", { tags: "quick" }, () => {
  const box = new Sandbox();
  const isCopy = (name, text) => {
    box.write(`${name}.md`, text);
    return isSyncCopy(box.vault, `${name}.md`);
  };
  box.write("Exports.md", TEXT);
  const telling = [
    " (Dev's conflicted copy 2026-12-25)",
    " (Dev's conflicted copy 2026-12-25 (1))",
    " (In Konflikt stehende Kopie von Dev 2026-12-25)",
    " (copia en conflicto de Dev 2026-12-25)",
    " (conflicted copy 2026-12-25 101010)",
    " (Conflicted copy iPhone 202612251010)",
    ".sync-conflict-20261225-101010-ABCDEFG",
    "_conflict-20261225-101010",
    " [Conflict]",
  ];
  expect(telling.filter((ending) => !isCopy(`Exports${ending}`, "Quite another text."))).toEqual([]);
  const open = [" 2", " (1)", "(2)", "-DESKTOP-4F7K2QX", "-Dev’s MacBook Pro", "-LAPTOP-2", " (Case Conflict)"];
  expect(open.filter((ending) => !isCopy(`Exports${ending}`, `${TEXT}Fixed now.\n`))).toEqual([]);
  expect(open.filter((ending) => isCopy(`Exports${ending}`, "Invoices go out on Monday."))).toEqual([]);

  box.write("Python.md", `# Python\n\n${TEXT}`);
  expect(isCopy("Python 2", `# Python 2\n\n${TEXT}`)).toBe(false);
  expect(
    isCopy("Python 3", `# Python\n\n${TEXT}\nAnd a long addition from the other machine. ${TEXT.toUpperCase()}`),
  ).toBe(true);
  for (const name of ["Alone 2", "Exports-2", "Exports (staging)", "Git (merge conflicts)"])
    expect(isCopy(name, TEXT)).toBe(false);
});

test("a conflict copy is searched, named by doctor, and recalled only once its original is gone", {
  tags: "quick",
}, async () => {
  const box = new Sandbox();
  await box.install();
  const text = `---\ntitle: Close export windows in Lisbon time\nsupersedes: "[[old]]"\ndate: 2026-01-02\n---\n${TEXT}`;
  box.write(
    "notes/old.md",
    "---\ntitle: Batch the payouts nightly\ndate: 2026-01-01\n---\nBatch the payouts nightly.\n",
  );
  for (const name of ["exports 2", "exports"]) box.write(`notes/${name}.md`, text);
  const prompt = "close export windows in Lisbon time";
  expect(await recalled(box, prompt)).toEqual(["notes/exports.md"]);
  expect(await recalled(box, "batch the payouts nightly")).toEqual(["notes/exports.md"]);
  expect(await found(box, "settlement")).toEqual(["notes/exports 2.md", "notes/exports.md"]);
  expect((await box.json(["cat", "Close export windows in Lisbon time"])).path).toBe("notes/exports.md");

  box.write(join(box.home, "handbook/Marmots.md"), "Marmots sleep.");
  symlinkSync(join(box.home, "handbook"), box.resolve("handbook"));
  symlinkSync(box.resolve("notes"), box.resolve("shortcut"));
  const { stdout } = await box.run(["doctor"]);
  expect(stdout).toContain("notes/exports 2.md looks like a sync tool's conflict copy");
  expect(stdout).toContain("handbook is a link to ~/handbook, which is not read");
  expect(stdout).not.toContain("shortcut");

  rmSync(box.resolve("notes/exports.md"));
  expect(await recalled(box, prompt)).toEqual(["notes/exports 2.md"]);
});

test("what Obsidian excludes, and its templates, are withheld for as long as its settings say so", async () => {
  const box = new Sandbox();
  await box.install();
  const files = ["Personal/a.md", "notes/b.DRAFT.md", "Meta/Templates/c.md", "Snippets/d.md"];
  for (const path of files) box.write(path, "# Salary review\n\nAsk for more at the salary review.\n");
  box.write("core/me.draft.md", "I keep marmots.\n");
  box.write("core/style.md", "Write short sentences.\n");
  box.write("core/style 2.md", "Write short sentences.\n");
  box.write(".obsidian/app.json", JSON.stringify({ userIgnoreFilters: ["Personal/", "/\\.draft\\.md$/", "/(/", 7] }));
  box.write(".obsidian/templates.json", '{"folder": "/Meta/Templates/"}');
  box.write(".obsidian/plugins/templater-obsidian/data.json", '{"templates_folder": "Snippets"}');
  expect(await recalled(box, "salary review")).toEqual([]);
  expect(await found(box, "salary")).toEqual(files.toSorted());
  const briefing = (await box.hook("session-start", { session_id: "a", cwd: box.home, source: "startup" })).stdout;
  expect(briefing.match(/marmots|short sentences/g)).toEqual(["short sentences"]);

  box.write(".obsidian/templates.json", '{"folder": "/"}');
  expect(await recalled(box, "salary review")).toEqual(["Meta/Templates/c.md"]);
  box.write(".obsidian/app.json", '{"userIgnoreFilters": ["Meta/"]}');
  const prompted = await box.hook("prompt", { session_id: "b", cwd: box.home, prompt: "salary review" });
  expect(prompted.stdout).not.toContain("Meta/");
});

test("a Logseq graph is read by Logseq's rules, without its backups", async () => {
  const box = new Sandbox();
  box.write("logseq/config.edn", '{;; :hidden ["/pages"]\n :hidden ["/drafts"]}');
  box.write(
    "pages/cpp___what%3F.md",
    "# Links\n- Vectors grow. #stl #[[data structures]]\n\t- ```cpp\n\t  #include <vector>\n\t  ```\n- #last\n",
  );
  box.write(
    "pages/b.md",
    "title:: Vectors in Rust\ntags:: rust, [[memory safety]]\nalias:: Vec\n\n- type:: a block's\n",
  );
  box.write("drafts/c.md", "- Marmot habitats\n");
  for (const folder of ["bak", "version-files/local"]) box.write(`logseq/${folder}/pages/b/2026.md`, "- Vectors\n");
  const rows = await box.json(["search", "vectors", "--dir", box.vault]);
  expect(rows.map(({ title, tags, type }) => [title, tags, type])).toEqual([
    ["Vectors in Rust", ["rust", "memory safety"], null],
    ["cpp/what?", ["stl", "last", "data structures"], null],
  ]);
  expect(readNote(box.vault, "pages/b.md").aliases).toEqual(["Vec"]);
  expect((await box.json(["recall", "marmot habitats", "--dir", box.vault])).notes).toEqual([]);
});

test("a fence in a list item ends with the item, and the pieces are still the text", { tags: "quick" }, () => {
  expect(parseNote("a.md", "1. ~~~\n   #code\n2. #tag\n").tags).toEqual(["tag"]);
  const pieces = fc.array(fc.constantFrom("- ", "  ", "\t", "```", "~~~", "`", "\n", "a"), { maxLength: 30 });
  fc.assert(
    fc.property(pieces, (parts) => {
      const text = parts.join("");
      expect(splitCode(text, true).reduce((whole, piece) => whole + piece.text, "")).toBe(text);
    }),
  );
});

test("save takes the spellings of one title for one, as new does", async () => {
  const box = new Sandbox();
  const save = async (...titles) => {
    const input = JSON.stringify({ notes: titles.map((title) => ({ title, body: "It opens at nine." })) });
    expect((await box.run(["save"], { input })).code).toBe(0);
  };
  await save("Café hours", "CAFÉ HOURS");
  await save("cafe\u0301  ｈours");
  expect(box.notes().map(({ title }) => title)).toEqual(["Café hours"]);
});
