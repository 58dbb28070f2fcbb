import { readFileSync, renameSync, rmSync, statSync, utimesSync, writeFileSync } from "node:fs";
import fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { loadContext } from "../../src/config/context.js";
import { Database } from "../../src/core/sqlite.js";
import { indexPath } from "../../src/search/index-file.js";
import { openIndex } from "../../src/search/note-index.js";
import { CART, RecallSandbox, WEBHOOK } from "../support/recall.js";

// @module-tag slow

async function indexOf(box) {
  const index = openIndex(await loadContext(box.env));
  onTestFinished(() => index.close());
  return index;
}

test("the index follows notes that are written, edited, renamed and deleted", { tags: "quick" }, async () => {
  const box = new RecallSandbox();
  const file = box.write("notes/a.md", "about walrus");
  expect(await box.search("walrus")).toEqual(["notes/a"]);

  const { atime, mtime } = statSync(file);
  writeFileSync(file, "about badger");
  utimesSync(file, atime, mtime);
  expect(await box.batch("search", ["walrus", "badger"])).toMatchObject([[], [{ id: "notes/a" }]]);

  renameSync(file, box.resolve("notes/b.md"));
  expect(await box.search("badger")).toEqual(["notes/b"]);
  rmSync(box.resolve("notes/b.md"));
  expect(await box.search("badger")).toEqual([]);
});

test("after any series of edits the index is what a fresh one would be", async () => {
  const box = new RecallSandbox();
  const name = fc.constantFrom("a", "b", "c", "d");
  const text = fc.array(fc.constantFrom("walrus", "badger", "otter", "[[a]]", "[[b]]", "[[c]]"), { maxLength: 9 });
  const edit = fc.record({ name, text: fc.option(text, { freq: 4 }), supersedes: fc.option(name, { freq: 2 }) });
  const context = await loadContext(box.env);
  const index = await indexOf(box);
  const contents = (path) => {
    const database = new Database(path);
    const pathOf = (column) => `(SELECT path FROM notes AS other WHERE other.id = ${column})`;
    const tables = [
      "SELECT * FROM terms",
      "SELECT notes, length FROM summary",
      `SELECT path, ${pathOf("notes.successor")} AS successor FROM notes ORDER BY path`,
      `SELECT ${pathOf("source_note")} AS a, written, ${pathOf("target")} AS b FROM links ORDER BY 1, 2`,
      `SELECT ${pathOf("postings.rowid")} AS path FROM postings('walrus OR _otter') ORDER BY 1`,
    ].map((sql) => database.all(sql));
    database.close();
    return tables;
  };
  let runs = 0;
  const property = fc.property(fc.array(edit, { maxLength: 5 }), (edits) => {
    for (const { name, text, supersedes } of edits) {
      const properties = { title: text?.[0], supersedes, date: `2026-01-0${"abcd".indexOf(name) + 1}` };
      if (text) box.note(name, { ...properties, body: text.join(" ") });
      else rmSync(box.resolve(`notes/${name}.md`), { force: true });
      index.update([`notes/${name}.md`]);
    }
    index.refresh();
    const elsewhere = { ...context, folders: { ...context.folders, cache: `${box.root}/cache-${runs++}` } };
    const fresh = openIndex(elsewhere);
    fresh.refresh();
    fresh.close();
    expect(contents(indexPath(context))).toEqual(contents(indexPath(elsewhere)));
  });
  fc.assert(property, { numRuns: 40 });
});

const withDatabase = (sql) => (file) => {
  const database = new Database(file);
  database.exec(sql);
  database.close();
};

test.each([
  ["garbage", (file) => writeFileSync(file, "not a database ".repeat(500))],
  ["cut short", (file) => writeFileSync(file, readFileSync(file).subarray(0, 9000))],
  ["overwritten in part", (file) => writeFileSync(file, readFileSync(file).fill(0xa5, 8192))],
  ["empty", (file) => writeFileSync(file, "")],
  ["of another version", withDatabase("PRAGMA user_version = 999")],
  ["without a table", withDatabase("DROP TABLE postings")],
])("an index that is %s rebuilds itself, for a command and after a hook", async (_name, damage) => {
  const box = new RecallSandbox();
  box.note("cart", CART);
  await box.index();

  damage(box.indexFiles()[0]);
  expect(await box.search("cart")).toEqual(["notes/cart"]);

  damage(box.indexFiles()[0]);
  expect(await box.onPrompt(CART.title)).toBe("");
  await box.idle();
  expect(await box.onPrompt(CART.title)).toContain(CART.title);
});

test("search works where the cache cannot be written", async () => {
  const box = new RecallSandbox();
  box.note("cart", CART);
  box.env.XDG_CACHE_HOME = box.write(`${box.root}/a-file`, "");
  expect(await box.search("cart")).toEqual(["notes/cart"]);
});

test("several processes can build the index at once", async () => {
  const box = new RecallSandbox();
  for (let number = 0; number < 200; number++) box.write(`notes/${number}.md`, `walrus ${number}`);
  const results = await Promise.all([1, 2, 3, 4].map(() => box.search("walrus", "--limit", "500")));
  expect(results.map((ids) => new Set(ids).size === ids.length && ids.length)).toEqual([200, 200, 200, 200]);
});

test("secrets and private text are not indexed, and only the owner can read the index", { tags: "quick" }, async () => {
  const box = new RecallSandbox();
  const key = `ghp_${"aB3dE6gH9jK2".repeat(3)}`;
  const body = `Deploy with ${key}. <private>zanzibar [[zanzibar]] #zanzibar </private>`;
  box.note("deploy", { title: `Token ${key}`, aliases: [key], tags: [key], files: [key], body });
  box.write("notes/over.md", "---\n<private>\ntags: [zanzibar]\n</private>\ntitle: Over\n---\nLighthouse");
  box.write("notes/into.md", "---\ntitle: Into <private>\n---\nzanzibar </private> Lighthouse");
  box.write("notes/about.md", "---\ntitle: About <private> tags\n---\nLighthouse");
  await box.index();

  expect(
    box
      .indexFiles()
      .map((file) => readFileSync(file, "latin1"))
      .join(),
  ).not.toMatch(/aB3dE6gH9jK2|zanzibar/i);
  expect(await box.search("deploy")).toEqual(["notes/deploy"]);
  expect(await box.search("lighthouse")).toHaveLength(3);
  expect(statSync(box.indexFiles()[0]).mode & 0o077).toBe(0);
});

test("oversized, binary and broken notes are found by name, and stop nothing", async () => {
  const box = new RecallSandbox();
  box.write("huge-walrus.md", "word ".repeat(1_200_000));
  box.write("binary-walrus.md", Buffer.from(Array.from({ length: 4000 }, (_, at) => (at * 7) % 256)));
  box.write("broken.md", "---\ntitle: walrus: [unclosed\n---\nText");
  expect((await box.search("walrus")).sort()).toEqual(["binary-walrus", "broken", "huge-walrus"]);
});

test("nearest gives the current notes of this project and of none, however long the text", async () => {
  const box = new RecallSandbox();
  box.note("here", { ...CART, project: "shop-api", supersedes: "[[old]]", session_id: "s-1" });
  box.note("everywhere", { ...WEBHOOK, tags: ["money"], body: "The cart waits for it." });
  box.note("old", CART);
  box.note("elsewhere", { ...CART, project: "blog" });
  for (const path of ["fleeting/a.md", "projects/a.md", "core/a.md", "archive/a.md", "Home.md", "memory.md"])
    box.note(path, CART);
  const index = await indexOf(box);
  const noise = Array.from({ length: 9000 }, (_, at) => `word${at}`).join(" ");

  expect(index.nearest(`${noise} ${CART.body} cart`, { project: "shop-api", limit: 9 })).toEqual([
    "notes/here.md",
    "notes/everywhere.md",
  ]);
  expect(index.nearest(CART.body, { limit: 9 })).toContain("notes/elsewhere.md");
  expect(index.pathsOfSession("s-1")).toEqual(["notes/here.md"]);
  expect(index.commonTags(2)).toEqual(["money", "rounding"]);
});
