import { rmSync, symlinkSync, utimesSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { originOf, withArchiveMark, withRestoredMark } from "../../src/vault/archive-mark.js";
import { withConfirmation } from "../../src/vault/confirmation.js";
import { connect } from "../support/mcp-client.js";
import { NotesFolder } from "../support/notes-folder.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";

// @module-tag slow

const daysAgo = (days) => new Date(Date.now() - (days * 24 + 1) * 3_600_000);
const stamp = (days) => daysAgo(days).toISOString().slice(0, 19);
const note = (days, properties, body = "Text.") =>
  `---\n${stringify({ ...properties, date: stamp(days) })}---\n\n${body}\n`;
const STALE = note(100, { certainty: 2 });
const byName = (notes, field) =>
  Object.fromEntries(notes.map((found) => [found.id.replace("notes/", ""), found[field]]));
const withoutRestoredMark = (text) => text.replace(/^restored-on: .*\r?\n/m, "");

/** A vault with these files. A name without `.md` is a note in `notes/`. */
async function vaultWith(files) {
  const box = new Sandbox({ llm_backend: "offline" });
  await box.json(["save"], { input: '{"notes": [{"title": "First", "body": "It makes the vault."}]}' });
  for (const [name, text] of Object.entries(files)) box.write(name.endsWith(".md") ? name : `notes/${name}.md`, text);
  box.git(["add", "-A"]);
  box.git(["commit", "-m", "Add notes"]);
  return box;
}

test("each rule starts on its day, each protection wins, and nothing moves without a yes", {
  tags: "quick",
}, async () => {
  const doubtful = (days) => ({ doubtful: ["code: src/a.js is gone"], "doubtful-since": stamp(days) });
  const supersededBy = (name, days) => ({ "superseded-by": `[[${name}]]`, "superseded-on": stamp(days) });
  const box = await vaultWith({
    "guess-60": note(60, { certainty: 1 }),
    "guess-59": note(59, { certainty: 2 }),
    "fix-90": note(90, { type: "bugfix", certainty: 3 }),
    "fix-89": note(89, { type: "bugfix", certainty: 3 }),
    "fix-shipped": note(400, { type: "bugfix", certainty: 4 }),
    "doubted-30": note(100, doubtful(30)),
    "doubted-29": note(100, doubtful(29)),
    "doubted-but-certain": note(100, { certainty: 5, ...doubtful(90) }),
    "replaced-14": note(100, { certainty: 5, ...supersededBy("heir", 14) }),
    "replaced-13": note(100, supersededBy("heir", 13)),
    "replaced-young": note(29, supersededBy("heir", 20)),
    "replaced-by-nothing": note(100, supersededBy("trashed", 50)),
    "replaced-unmarked": note(100, { certainty: 4 }),
    "replaced-unmarked-lately": note(100, {}),
    "replaced-in-one-project": note(100, {}),
    heir: note(20, { supersedes: "[[replaced-unmarked]]" }),
    "new-heir": note(5, { supersedes: "[[replaced-unmarked-lately]]" }),
    "local-heir": note(50, { project: "shop", supersedes: "[[replaced-in-one-project]]" }),
    hub: STALE,
    listed: note(100, { certainty: 2 }, "[[listed]]"),
    a: "[[hub]] [[listed]] [[notes/listed]]",
    b: "[hub](hub.md) [[listed]]",
    c: "[[notes/hub|the hub]]",
    "c.conflict-20260101-120000": "[[listed]]",
    "projects/shop.md": note(100, { certainty: 1 }, "[[listed]]"),
    "fleeting/2026-01-01.md": "[[listed]]",
    kept: note(100, { certainty: 2, reviewed: stamp(3) }),
    confirmed: withConfirmation(note(100, { type: "bugfix" }), { sessionId: "later", time: Date.now() }),
    decision: note(900, { type: "decision", certainty: 3 }),
    plain: "A note of the user's own.",
    undated: "---\ncertainty: 1\n---\n",
    "undated-old": "---\ncertainty: 1\n---\n",
    broken: `---\ncertainty: 1\ndate: ${stamp(100)}\ntitle: [a\n---\n`,
  });
  for (const name of ["plain", "undated-old"]) utimesSync(box.resolve(`notes/${name}.md`), daysAgo(200), daysAgo(200));

  const plan = await box.json(["defrag"]);

  expect(byName(plan.candidates, "reason")).toEqual({
    "guess-60": "certainty 1, 60 days old",
    "fix-90": "a bugfix, 90 days old",
    "doubted-30": "doubtful for 30 days: src/a.js is gone",
    "replaced-14": "superseded by heir 14 days ago",
    "replaced-unmarked": "superseded by heir 20 days ago",
    listed: "certainty 2, 100 days old",
    "undated-old": "certainty 1, 200 days old",
  });
  expect(byName(plan.protected, "protection")).toEqual({
    "fix-shipped": "certainty 4",
    "doubted-but-certain": "certainty 5",
    "replaced-young": "written 29 days ago",
    hub: "linked from 3 notes",
    kept: "reviewed 3 days ago",
    confirmed: "confirmed today",
  });
  expect((await box.run(["defrag", "--yes", "--dry-run"])).stdout).toContain("notes/fix-90  a bugfix, 90 days old");
  expect((await box.run(["defrag", "fix-90", "hub", "--yes"])).stderr).toContain("protected (linked from 3 notes)");
  expect([plan.archived, box.git(["status", "--porcelain"]), box.git(["ls-files", "archive/*.md"])]).toEqual([
    [],
    "",
    "",
  ]);

  expect((await box.json(["defrag", "fix-90", "--yes"])).archived).toEqual([
    { from: "notes/fix-90.md", path: "archive/fix-90.md" },
  ]);
  expect((await box.run(["defrag", "fix-90", "--yes"])).stderr).toContain("archive/fix-90 is archived already");
  expect((await box.json(["defrag", "--yes"])).archived).toHaveLength(6);
  expect([box.git(["status", "--porcelain"]), box.git(["log", "-1", "--format=%s"])]).toEqual(["", "Archive 6 notes"]);
  expect((await box.json(["defrag"])).candidates).toEqual([]);
});

test("a note that recall gave to a session lately stays, also once the log has rolled over", async () => {
  const cents = note(
    100,
    { title: "Sum cart totals in integer cents", certainty: 2 },
    "Floats made cart totals drift.",
  );
  const box = await vaultWith({ cents, "long-ago": STALE, "passed-over": STALE });
  const log = join(box.state, "logs/recall.jsonl");
  await box.json(["reindex"]);
  await box.hook("prompt", { session_id: "s", cwd: box.home, prompt: "why do we sum cart totals in integer cents?" });
  await box.idle();
  const entry = (days, name, verdict) =>
    JSON.stringify({ format: 1, at: daysAgo(days), notes: [{ path: `notes/${name}.md`, verdict }] });
  box.write(`${log}.1`, `${entry(30, "long-ago", "injected")}\n${entry(1, "passed-over", "weak")}\n`);

  const plan = await box.json(["defrag"]);
  rmSync(log);

  expect(byName(plan.protected, "protection")).toEqual({ cents: "recalled today" });
  expect(plan.candidates.map(({ id }) => id)).toEqual(["notes/long-ago", "notes/passed-over"]);
  expect(await box.json(["defrag"])).toEqual(plan);
});

test("links follow notes into the archive and back, and a restored note is not offered again", async () => {
  const files = {
    "notes/old.md": note(100, { certainty: 2 }, "[peer](../ideas/peer.md) ![chart](img/a.png) [reader](reader.md)"),
    "ideas/peer.md": note(100, { certainty: 2 }, "[old](../notes/old.md)"),
    "notes/reader.md": "[[old]] [[notes/old#Why|why]] [old](old.md) [[ideas/peer]] `[[notes/old]]`\n",
  };
  const box = await vaultWith(files);
  box.write("notes/img/a.png", "");

  await box.json(["defrag", "--yes"]);

  expect(box.read("notes/reader.md")).toBe(
    "[[old]] [[archive/old#Why|why]] [old](../archive/old.md) [[ideas/peer]] `[[notes/old]]`\n",
  );
  expect(box.read("archive/old.md")).toContain(
    "[peer](ideas/peer.md) ![chart](../notes/img/a.png) [reader](../notes/reader.md)",
  );
  expect(box.read("archive/ideas/peer.md")).toMatch(/archived-because: low-certainty\n---\n\n\[old\]\(\.\.\/old\.md\)/);
  expect(await box.json(["restore", "--archived"])).toMatchObject([
    { id: "archive/ideas/peer" },
    { id: "archive/old" },
  ]);

  await box.json(["restore", "old"]);
  await box.json(["restore", "archive/ideas/peer.md"]);

  for (const [path, text] of Object.entries(files)) expect(withoutRestoredMark(box.read(path))).toBe(text);
  expect((await box.json(["defrag"])).candidates).toEqual([]);
  box.write("notes/old.md", box.read("notes/old.md").replace(/(?<=restored-on: ).*/, stamp(60)));
  expect((await box.json(["defrag"])).candidates).toMatchObject([{ id: "notes/old" }]);
});

test("search finds what defrag archived only when asked, and what the user moved there as ever", async () => {
  const box = await vaultWith({
    stale: note(100, { certainty: 2 }, "Redis evicts sessions."),
    live: note(100, { certainty: 4 }, "Redis holds the queue."),
    "archive/by-hand.md": "Redis was a cache.",
  });
  const ids = async (...args) => (await box.json(args)).map(({ id }) => id).sort();
  await box.json(["defrag", "--yes"]);
  const { call } = await connect(box);
  const overMcp = async (archived) =>
    (await call("search", { query: "redis", archived })).some(({ path }) => path === "archive/stale.md");

  expect(await ids("search", "redis")).toEqual(["archive/by-hand", "notes/live"]);
  expect(await ids("search", "redis", "--archived")).toEqual(["archive/by-hand", "archive/stale"]);
  expect(await ids("search", "redis", "--folder", "archive")).toEqual(["archive/by-hand", "archive/stale"]);
  expect(await box.json(["ls"])).toContainEqual(expect.objectContaining({ id: "archive/stale", tags: [] }));
  expect([await overMcp(), await overMcp(true)]).toEqual([false, true]);
  expect(await box.json(["restore", "by-hand"])).toMatchObject({ path: "notes/by-hand.md" });
});

test("namesakes in the archive, the trash and the note's old place all survive", async () => {
  const box = new NotesFolder({ "notes/a.md": STALE, "archive/A.md": "Earlier.", "reader.md": "[[a]]" });
  symlinkSync("../archive/A.md", box.resolve("notes/alias.md"));

  expect((await box.json(["defrag", "--yes"])).archived).toEqual([{ from: "notes/a.md", path: "archive/a-2.md" }]);
  expect(box.read("reader.md")).toBe("[[a-2]]");
  box.write("notes/a.md", "Newer.");
  expect(await box.refusal(["restore", "a-2"])).toContain("Another note is at notes/a.md now");
  await box.json(["trash", "notes/a"]);
  await box.json(["restore", "a"]);
  expect(box.read("notes/a.md")).toBe("Newer.");
  await box.json(["trash", "notes/a"]);
  expect(await box.refusal(["restore", "a", "--archived"])).toContain("fits 2 notes: archive/A, archive/a-2");
  await box.json(["restore", "notes/a", "--archived"]);

  expect(withoutRestoredMark(box.read("notes/a.md"))).toBe(STALE);
  expect(filesUnder(box.vault)).toEqual([
    ".trash/notes/a.md",
    "archive/A.md",
    "notes/a.md",
    "notes/alias.md",
    "reader.md",
  ]);
});

test("the mark leads back to any note's place, leaves no trace, and never leads out of sight", {
  tags: "quick",
}, () => {
  const name = fc.string({ unit: "grapheme", minLength: 1 }).filter((text) => !/^\.|\//.test(text));
  fc.assert(
    fc.property(name, fc.string(), fc.constantFrom("\n", "\r\n"), (stem, reason, lineEnd) => {
      const text = "---\n# mine\ntitle: 'A'\n---\nText\n".replaceAll("\n", lineEnd);
      const archived = withArchiveMark(text, `ideas/${stem}.md`, reason);

      expect(originOf("archive/a.md", archived)).toBe(`ideas/${stem}.md`);
      expect(withoutRestoredMark(withRestoredMark(archived))).toBe(text);
    }),
  );
  for (const from of ["../a.md", "/a.md", ".git/a.md", "a/../../a.md", "a.sh", "archive/b.md"])
    expect(originOf("archive/a.md", `---\narchived-from: ${from}\n---\n`)).toBe("notes/a.md");
});
