import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { basename, dirname } from "node:path";
import { expect, test } from "vitest";
import { sharing } from "../support/machines.js";
import { Transcript } from "../support/transcript.js";

// @module-tag slow

const AUTO = { auto_sync: true, llm_backend: "offline" };
const NOTES = Array.from({ length: 12 }, (_, at) => `notes/fact-${at}.md`);
const placeholderOf = (path) => `${dirname(path)}/.${basename(path)}.icloud`;
const talk = (cwd) => new Transcript({ cwd }).user("Hello there").assistant("Hello.");

async function withNotes(count) {
  const fill = (first) => NOTES.map((path) => first.write(path, `The text of ${path}.\n`));
  const machines = await sharing(count, fill, AUTO);
  const [a] = machines;
  const pushed = (path) => a.git(["show", `main:${path}`], machines.remote);
  const pushedNotes = () => a.git(["ls-tree", "-r", "--name-only", "main"], machines.remote).match(/.*fact-.*/g) ?? [];
  return Object.assign(machines, { pushed, pushedNotes });
}

function evict(machine, path) {
  machine.write(placeholderOf(path), "bplist00");
  rmSync(machine.resolve(path), { recursive: true });
}

/** Gives what the user is told. The sync that it starts is heard of by the next session. */
async function startSession(machine) {
  const { stdout } = await machine.hook("session-start", { session_id: "s", cwd: machine.home, source: "startup" });
  await machine.idle();
  return JSON.parse(stdout || "{}").systemMessage;
}

test("a placeholder is no deletion, even with --yes, and another machine's edit to its note still arrives", {
  tags: "quick",
}, async () => {
  const machines = await withNotes(2);
  const [a, b] = machines;
  for (const path of NOTES) evict(a, path);
  evict(a, "./core");
  a.write("notes/new.md", "Written since.\n");
  await startSession(a);
  expect(await startSession(a)).toMatch(/^Memento sync: 14 files .* in the cloud only/);
  expect(await startSession(a)).toBeUndefined();
  b.write(NOTES[0], "Edited elsewhere.\n");
  await b.sync();

  const { waiting } = await a.sync("--yes");

  expect(waiting.evicted).toHaveLength(13);
  expect([a.read(NOTES[0]), b.read("notes/new.md")]).toEqual(["Edited elsewhere.\n", "Written since.\n"]);
  expect(machines.pushedNotes()).toHaveLength(12);
  expect(machines.pushed("core/identity.md")).not.toBe("");
});

test("a mass deletion waits until it is confirmed, while moves and single deletions are passed on", async () => {
  const machines = await withNotes(1);
  const { 0: a, pushedNotes } = machines;
  mkdirSync(a.resolve("notes/old"));
  for (const path of NOTES.slice(1)) renameSync(a.resolve(path), a.resolve(path.replace("/", "/old/")));
  rmSync(a.resolve(NOTES[0]));
  await startSession(a);
  expect(pushedNotes().map(dirname)).toEqual(Array(11).fill("notes/old"));

  rmSync(a.resolve("notes/old"), { recursive: true });
  await startSession(a);
  const refused = await a.run(["sync"]);
  expect(refused).toMatchObject({ code: 1, stderr: expect.stringMatching(/11 files .* deleted .*sync --yes/) });
  expect(await startSession(a)).toContain("11 files (11 in notes/) were deleted");
  expect((await a.json(["status"])).sync.problem).toContain("--yes");
  expect(pushedNotes()).toHaveLength(11);

  await a.sync("--yes");
  expect([pushedNotes(), (await a.json(["status"])).sync.problem]).toEqual([[], null]);
});

test("an emptied note is passed on only by a sync that is typed", async () => {
  const machines = await withNotes(1);
  const { 0: a, pushed } = machines;
  a.write(NOTES[0], "");
  await startSession(a);
  expect(await startSession(a)).toContain("was emptied");
  expect(pushed(NOTES[0])).toBe(`The text of ${NOTES[0]}.`);

  await a.sync();
  expect(pushed(NOTES[0])).toBe("");
});

test("our own commits spread neither a write that vanished nor an index that was begun again", async () => {
  const machines = await withNotes(1);
  const { 0: a, pushed, pushedNotes } = machines;
  const shop = a.repository("shop");
  const [first, second, third] = [talk(shop), talk(shop), talk(shop)];
  await a.endSession(first);
  a.write(".git/index.lock", "");
  for (const path of NOTES.slice(0, 2)) await a.run(["append", path, "More."]);
  expect(a.read(NOTES[0])).toContain("More.");
  evict(a, NOTES[0]);
  for (const path of [NOTES[1], "projects/shop.md"]) a.write(path, "");
  rmSync(a.resolve(".git/index.lock"));

  await a.endSession(second);
  expect(a.read("projects/shop.md")).toContain(second.id);
  expect(pushed("projects/shop.md")).toContain(first.id);
  expect([pushedNotes().length, pushed(NOTES[1])]).toEqual([12, `The text of ${NOTES[1]}.`]);

  a.git(["checkout", "projects/shop.md"]);
  const index = a.read("projects/shop.md");
  evict(a, "projects/shop.md");
  await a.endSession(third);
  expect(existsSync(a.resolve("projects/shop.md"))).toBe(false);

  a.write("projects/shop.md", index);
  rmSync(a.resolve(placeholderOf("projects/shop.md")));
  await a.run(["work", "--retry"]);
  await a.sync();
  expect(pushed("projects/shop.md")).toMatch(new RegExp(`${first.id}.*${third.id}`, "s"));
});

test("notes that were forgotten are no mass deletion, though nothing was committed for them", async () => {
  const settings = { auto_commit: false };
  const notes = NOTES.map((title) => ({ title, body: `About ${title}.` }));
  const save = (first) => first.json(["save", "--project", "shop"], { input: JSON.stringify({ notes }) });
  const [a] = await sharing(1, save, settings);
  await a.json(["forget", "--project", "shop", "--yes"]);

  expect((await a.sync()).committed.filter((path) => path.startsWith("notes/"))).toHaveLength(12);
});
