import fc from "fast-check";
import { expect, test } from "vitest";
import { loadContext } from "../../src/config/context.js";
import { replaceNote } from "../../src/notes/replace.js";
import { inStoredForm, redactRevision } from "../../src/notes/revision.js";
import { NotesFolder } from "../support/notes-folder.js";

// @module-tag slow

const HEAD = "---\n# mine\ntitle: T\ndate: 3 March 2024\n---\n";
const write = (box, input, ...flags) => box.json(["write", "n", "--stdin", ...flags], { input });
const copiesIn = (box) => Object.entries(box.contents()).filter(([path]) => /^n\.conflict-[\d-]+\.md$/.test(path));

test("text without frontmatter replaces the body, and text with it the whole note", { tags: "quick" }, async () => {
  const box = new NotesFolder({ "n.md": `${HEAD}\nOld\n` });
  await write(box, "New\n");
  expect(box.read("n.md")).toBe(`${HEAD}\nNew\n`);
  await write(box, "---\ntitle: U\n---\nNewer\n");
  expect(box.read("n.md")).toBe("---\ntitle: U\n---\nNewer\n");
});

test("empty input and newly broken frontmatter are refused", async () => {
  const box = new NotesFolder({ "n.md": HEAD });
  expect(await box.refusal(["write", "n", "--stdin"], { input: " \n" })).toContain("empty");
  expect(await box.refusal(["write", "n", "--stdin"], { input: "---\ntitle: a: b\n---\n" })).toContain(
    "not valid YAML",
  );
  expect(box.contents()).toEqual({ "n.md": HEAD });
});

test("a note with broken frontmatter keeps its one block", async () => {
  const broken = "---\ntitle: a: b\n---\n";
  const box = new NotesFolder({ "n.md": `${broken}Old\n` });
  await write(box, "New\n");
  expect(box.read("n.md")).toBe(`${broken}New\n`);
});

test("--if-match passes on the hash just given, and on a stale one keeps a copy and fails", async () => {
  const box = new NotesFolder({ "n.md": "one\n" });
  const { hash } = await box.json(["cat", "n"]);
  const second = await write(box, "two\n", "--if-match", hash);
  await write(box, "three\n", "--if-match", second.hash);

  const refusal = await box.refusal(["write", "n", "--stdin", "--if-match", hash], { input: "late\n" });

  expect(box.read("n.md")).toBe("three\n");
  expect(copiesIn(box)).toEqual([[/n\.conflict\S+md/.exec(refusal)[0], "late\n"]]);
});

test("an edit made while the new text is awaited stays", async () => {
  const box = new NotesFolder({ "n.md": "one\n" });
  const readText = async () => {
    box.write("n.md", "by hand\n");
    return "ours\n";
  };

  await expect(replaceNote(await loadContext(box.env, box.vault), "n", { readText })).rejects.toMatchObject({
    code: "conflict",
  });

  expect(box.read("n.md")).toBe("by hand\n");
  expect(copiesIn(box).map(([, text]) => text)).toEqual(["ours\n"]);
});

test("a revision keeps the user's own secrets and private passages, and loses new ones", { tags: "quick" }, () => {
  const original = "a\nDB_PASSWORD=hunter2hunter2\nb\n<private>\nmine\n\nall mine\n</private>\n";
  const added = "<private>\nnew\n\nb\n</private>\nAPI_TOKEN=abc123def456ghi789\n";

  expect(redactRevision(original, added + original)).toBe(`\nAPI_TOKEN=[REDACTED]\n${original}`);
  expect(redactRevision(original, original.replace("all mine", "reworded"))).toBe(
    original.replace("all mine", "reworded"),
  );
});

test.each([
  "Deploy on Tuesday. <private>Call Bob</private>",
  "Tuesday rota <private>\nAlice is ill on Tuesday\n</private>",
  "Staging on Tuesday: postgres://app:hunter2hunter2@db/shop",
])("an edit on the same line keeps the rest of %j", { tags: "quick" }, (original) => {
  const revised = original.replaceAll("Tuesday", "Monday");
  expect(redactRevision(original, revised)).toBe(revised);
});

test("writing back what was read changes nothing", { tags: "quick" }, () => {
  const piece = fc.oneof(
    fc.string(),
    fc.constantFrom("\n", "\r\n", "<private>", "</private>", "DB_PASSWORD=hunter2hunter2"),
  );
  fc.assert(
    fc.property(fc.array(piece, { maxLength: 20 }), (pieces) => {
      const text = pieces.join("");
      expect(inStoredForm(redactRevision(text, text), text)).toBe(text);
    }),
    { numRuns: 2000 },
  );
});
