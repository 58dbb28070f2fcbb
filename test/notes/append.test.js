import { chmodSync, cpSync, statSync } from "node:fs";
import fc from "fast-check";
import { expect, test } from "vitest";
import { loadContext } from "../../src/config/context.js";
import { appendToNote, withAddition } from "../../src/notes/append.js";
import { dataPath, hasData } from "../support/data.js";
import { NotesFolder } from "../support/notes-folder.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";

// @module-tag slow

test.each([
  ["", "x", undefined, "x\n"],
  ["a", "x", undefined, "a\n\nx\n"],
  ["- a\n", "- x", undefined, "- a\n- x\n"],
  ["a\r\n", "x\ny", undefined, "a\r\n\r\nx\r\ny\r\n"],
  ["```\nopen", "x", undefined, "```\nopen\n```\n\nx\n"],
  ["## A\n\n- a  \n\n## B\n", "- x", "a", "## A\n\n- a  \n- x\n\n## B\n"],
  ["## A ##\na\n\nB\n-----\n", "x", "A", "## A ##\na\n\nx\n\nB\n-----\n"],
  ["A\n===\n\na\n", "x", "A", "A\n===\n\na\n\nx\n"],
  ["## A\n## B\n", "x", "## A", "## A\n\nx\n\n## B\n"],
  ["## A\n### Sub\ns\n\n# B\n", "x", "A", "## A\n### Sub\ns\n\nx\n\n# B\n"],
  ["---\n# A\nk: v\n---\n```\n## A\n```\n", "x", "A", "---\n# A\nk: v\n---\n```\n## A\n```\n\n## A\n\nx\n"],
])("%j with %j under %j", { tags: "quick" }, (text, addition, heading, expected) => {
  expect(withAddition(text, addition, heading)).toBe(expected);
});

test("an addition is one insertion, wherever it goes", { tags: "quick" }, () => {
  const piece = fc.oneof(fc.string(), fc.constantFrom("\n", "\r\n", "\n## A", "\n# B\n", "\n- ", "\n```", "---\n"));
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), fc.constantFrom(undefined, "A", "B"), (pieces, heading) => {
      const text = pieces.join("");
      const result = withAddition(text, "§", heading);
      let same = 0;
      while (same < text.length && text[same] === result[same]) same++;
      expect(result.endsWith(text.slice(same))).toBe(true);
      expect(result).toMatch(/^§\r?$/m);
    }),
  );
});

const NOTE = "---\r\n# mine\r\nzip:   0123\r\ntitle: Café: x\r\n---\r\nDB_PASSWORD=hunter2hunter2\r\n";
test.each([
  ["UTF-8 with a mark", "\ufeff", (text) => Buffer.from(text)],
  ["UTF-16", "\ufeff", (text) => Buffer.from(text, "utf16le")],
  ["big-endian UTF-16", "\ufeff", (text) => Buffer.from(text, "utf16le").swap16()],
  ["Latin-1", "", (text) => Buffer.from(text, "latin1")],
])("a note in %s is read, appended to and rewritten in its own bytes", { tags: "quick" }, async (_, mark, encode) => {
  const box = new NotesFolder({ "n.md": encode(mark + NOTE) });
  chmodSync(box.resolve("n.md"), 0o640);

  await box.json(["append", "café: x", "- déjà API_TOKEN=abc123def456ghi789"]);
  const appended = `${NOTE}\r\n- déjà API_TOKEN=[REDACTED]\r\n`;
  expect(box.bytes("n.md")).toEqual(encode(mark + appended));

  const { text } = await box.json(["cat", "n"]);
  await box.json(["write", "n", "--stdin"], { input: text.replaceAll("\r\n", "\n").replace("déjà", "où") });
  expect(box.bytes("n.md")).toEqual(encode(mark + appended.replace("déjà", "où")));
  expect(statSync(box.resolve("n.md")).mode & 0o777).toBe(0o640);
});

test.each([
  ["Latin-1", Buffer.from(NOTE, "latin1"), "Latin-1 cannot hold the new text"],
  ["UTF-16 without a mark", Buffer.from(NOTE, "utf16le"), "unknown encoding"],
  ["UTF-16 that was cut short", Buffer.from(`\ufeff${NOTE}`, "utf16le").subarray(0, -1), "is damaged"],
])("an append that could not keep the bytes of a note in %s is refused", async (_, bytes, cause) => {
  const box = new NotesFolder({ "n.md": bytes });
  expect(await box.refusal(["append", "n", "語"])).toMatch(new RegExp(`n.md .*${cause}.*Save it as UTF-8`));
  expect(box.bytes("n.md")).toEqual(bytes);
});

test("20 appends at once all arrive, and all are committed", async () => {
  const box = new Sandbox();
  await box.json(["new", "Log"]);
  const before = box.read("notes/log.md");
  const items = Array.from({ length: 20 }, (_, number) => `- item ${number}`);

  await Promise.all(items.map((item) => box.json(["append", "log", item, "--heading", "Items"])));

  const [head, list] = box.read("notes/log.md").split("\n## Items\n\n");
  expect(head).toBe(before);
  expect(list.trimEnd().split("\n").sort()).toEqual(items.sort());
  expect(box.git(["status", "--porcelain"])).toBe("");
});

test("append refuses no text, two texts and a mistyped option", async () => {
  const box = new NotesFolder({ "n.md": "a\n" });
  expect(await box.refusal(["append", "n", " "])).toContain("no text");
  expect(await box.refusal(["append", "n", "x", "--stdin"])).toContain("one text");
  expect(await box.refusal(["append", "n", "--haeding"])).toContain("--heading");
  expect(box.read("n.md")).toBe("a\n");
});

test.runIf(hasData).each(["obsidian/kepano-obsidian", "obsidian/knowledge-garden", "memento-vault-4"])(
  "an append to each note of %s changes nothing else",
  async (name) => {
    const box = new NotesFolder({}, { auto_commit: false });
    cpSync(dataPath(name), box.vault, { recursive: true });
    const before = new Map(filesUnder(box.vault).map((path) => [path, box.bytes(path)]));
    const context = await loadContext(box.env, box.vault);
    const describeNotes = async () =>
      (await box.json(["ls"]))
        .map(({ path, title, tags, links }) => ({ path, title, tags, links }))
        .sort((a, b) => a.path.localeCompare(b.path));
    const notes = await describeNotes();

    for (const { path } of notes) await appendToNote(context, path, "Appended.");

    expect(notes).toHaveLength([...before.keys()].filter((path) => path.endsWith(".md")).length);
    expect(await describeNotes()).toEqual(notes);
    expect(filesUnder(box.vault)).toEqual([...before.keys()]);
    for (const [path, bytes] of before) {
      expect(box.bytes(path).subarray(0, bytes.length).equals(bytes), path).toBe(true);
      expect(box.bytes(path).subarray(bytes.length).toString(), path).toMatch(
        path.endsWith(".md") ? /^\s*Appended\.\r?\n$/ : /^$/,
      );
    }
  },
);
