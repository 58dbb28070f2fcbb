import { existsSync, renameSync } from "node:fs";
import { expect, test } from "vitest";
import { Machine } from "../support/machines.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartSession } from "../support/transcript.js";

// @module-tag slow

const PROMPT = "the cart total is off by a cent on some orders";
const entry = (word) => `# Cart total off by a cent\n\nThe cart total is off by a cent on some orders, ${word}.\n`;

function obsidianVault(files, settings) {
  const box = new Machine(settings);
  box.write(".obsidian/app.json", "{}");
  for (const [path, text] of Object.entries(files)) box.write(path, text);
  return box;
}

const move = (box, from, to) => renameSync(box.resolve(from), box.resolve(to));
const history = (box, remote) => box.git(["log", "--all", "--patch", "--format=%B"], remote);
const recalled = async (box) => (await box.json(["recall", PROMPT])).notes.map(({ path }) => path).sort();

async function exposure(box) {
  const { checks } = JSON.parse((await box.run(["doctor", "--json"])).stdout);
  return checks.filter(({ name }) => name === "exposure").map(({ detail }) => detail);
}

test("earlier notes are searched, and reach no session, model or remote, however they are changed later", async () => {
  const paths = ["Journal/monday.md", "Journal/tuesday.md", "Journal/friday.md", "notes/secret-a.md", "Loose.md"];
  const box = obsidianVault({
    ...Object.fromEntries(paths.map((path) => [path, entry("secret")])),
    "memory.md": "- A secret memory.\n",
    "core/beliefs.md": "A secret belief.\n",
  });
  const calls = scriptClaude(box, { notes: [] });
  expect((await box.run(["install", "--yes"])).stdout).toContain("Held back: 7 notes (3 in Journal/");
  box.write("Journal/tomorrow.md", entry("secret"));
  box.write("notes/later.md", entry("secret"));
  move(box, "notes/secret-a.md", "notes/secret-b.md");
  move(box, "Journal/monday.md", "fleeting/secret-c.md");
  await box.json(["append", "fleeting/secret-c.md", "More secret words."]);
  await box.json(["mv", "Journal/tuesday", "projects/secret-d"]);
  await box.json(["trash", "Journal/friday"]);
  await box.save("Deploys need a tag", "Tag the commit first.", { args: ["--global"] });

  expect(await box.json(["search", "cart total"])).toHaveLength(6);
  expect(await recalled(box)).toEqual([]);
  const start = await box.hook("session-start", { session_id: "s", cwd: box.repository("shop"), source: "startup" });
  await box.idle();
  await box.capture(cartSession());
  const remote = box.bare();
  const { stderr } = await box.run(["sync", "--remote", remote]);

  expect(stderr).toMatch(/^The first sync sends to .*: \d+ Markdown files .* Held back on this machine: 8 notes/);
  expect(calls()).toHaveLength(1);
  expect([start.stdout, calls()[0].prompt, history(box, remote)].join()).not.toMatch(/secret[-. ]\w|, secret|friday/);
  expect(history(box, remote)).toContain("Tag the commit first.");
  expect((await box.run(["sync"])).stderr).toBe("");
  expect(await exposure(box)).toEqual([
    expect.stringMatching(/^8 notes .* held back/),
    expect.stringMatching(/^memory/),
  ]);
});

test("a folder is shared by name, the whole vault by a dot, and a new note in Memento's folder at once", {
  tags: "quick",
}, async () => {
  const box = obsidianVault({ "Work/cart.md": entry("at work"), "Workshop/cart.md": "A secret hobby.\n" });
  await box.install();
  box.write("notes/by-hand.md", "Written for Memento.\n");
  const remote = box.bare();
  expect(await recalled(box)).toEqual([]);

  await box.json(["config", "set", "share_existing", "[work/]"]);
  await box.sync("--remote", remote);
  expect(await recalled(box)).toEqual(["Work/cart.md"]);
  expect(history(box, remote)).toMatch(/at work.*Written for Memento/s);
  expect(history(box, remote)).not.toContain("secret hobby");

  await box.json(["config", "set", "share_existing", "."]);
  expect((await box.sync()).committed).toEqual(["Workshop/cart.md"]);
});

test("a history that holds earlier notes goes to no remote that lacks them, and their edits go to none", async () => {
  const box = obsidianVault({ "Journal/monday.md": entry("first"), "Journal/gone.md": entry("gone") });
  const [origin, other] = [box.bare("origin.git"), box.bare("other.git")];
  for (const args of ["init", "add .", "commit -m Backup", "rm Journal/gone.md", "commit -m Backup"])
    box.git(args.split(" "));
  box.git(["remote", "add", "origin", origin]);
  box.git(["push", "origin", "main"]);
  await box.install();
  box.write("Journal/monday.md", entry("secret"));

  const refused = await box.run(["sync", "--remote", other]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringContaining("history holds 2 held-back files") });
  expect(history(box, other)).toBe("");

  expect(await box.sync("--remote", "origin")).toMatchObject({ committed: [], pushed: 1 });
  expect(history(box, origin)).not.toContain(", secret");
});

test("joining a remote from a folder of notes takes the remote's and keeps one's own", async () => {
  const first = await new Machine().begin();
  const remote = first.bare();
  await first.sync("--remote", remote);
  const box = obsidianVault({ "notes/mine.md": entry("secret"), "Home.md": "My secret home.\n" });

  await box.install("--from", remote);
  box.edit("notes/first-note.md", "starts here", "goes on here");

  expect((await box.sync()).committed).toEqual(["notes/first-note.md"]);
  expect(box.read("Home.md")).toContain("My secret home.");
  expect(history(box, remote)).not.toMatch(/, secret|secret home/);
});

test("a vault of memento-vault's holds nothing back, and one that is installed already only when asked", async () => {
  const properties = "---\ntitle: Totals\ntype: bugfix\nsource: session\ndate: 2026-03-01T10:00\n---\n\nUse cents.\n";
  const box = obsidianVault({ "notes/totals.md": properties });
  await box.install();
  box.write("Journal/monday.md", entry("mine"));
  await box.install();

  expect(existsSync(box.resolve(".memento-held.json"))).toBe(false);
  expect(await recalled(box)).toContain("Journal/monday.md");
  expect(await exposure(box)).toEqual([
    expect.stringMatching(/^1 note \(1 in Journal\/\) of your own can be injected/),
  ]);

  await box.json(["config", "set", "share_existing", "[]"]);
  expect(await recalled(box)).not.toContain("Journal/monday.md");
  expect((await box.sync("--remote", box.bare())).committed).toEqual(["notes/totals.md"]);
});

test("the background never makes a first push of the user's own notes", async () => {
  const box = await new Machine({ auto_sync: true }).begin();
  box.write("Journal/monday.md", entry("mine"));
  expect((await box.run(["sync", "--remote", `${box.root}/remote.git`])).code).toBe(1);
  const remote = box.bare();

  await box.hook("session-start", { session_id: "s", cwd: box.home, source: "startup" });
  await box.idle();

  expect(history(box, remote)).toBe("");
  expect((await box.json(["status"])).sync.problem).toContain("The first push holds notes of your own");
});
