import { randomUUID } from "node:crypto";
import { existsSync, readdirSync, renameSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Machine, sharing } from "../support/machines.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession, Transcript } from "../support/transcript.js";

// @module-tag slow

const forget = (sandbox, ...args) => sandbox.json(["forget", ...args, "--yes"]);
const note = (properties, body) => `---\n${properties}\n---\n\n${body}\n`;

test("a note of the same day or session stays, though it has the forgotten words inside a longer sentence", {
  tags: "quick",
}, async () => {
  const sandbox = new Sandbox();
  const day = "date: 2026-01-05";
  const session = "date: 2026-01-06T10:00:00\nsource: session\nsession_id: abc";
  sandbox.write("notes/deploys.md", note(day, "Deploy on Tuesdays only."));
  sandbox.write("notes/releases.md", note(day, "We deploy on Tuesdays only when the build is green."));
  sandbox.write("notes/port.md", note(session, "Use 3100.\n\n## Evidence\n\n> The server listens on 3100"));
  sandbox.write("notes/tls.md", note(session, "No TLS.\n\n## Evidence\n\n> The server listens on 3100, without TLS."));
  expect((await forget(sandbox, "deploys")).removed).toEqual(["notes/deploys.md"]);
  expect((await forget(sandbox, "port")).removed).toEqual(["notes/port.md"]);
});

test("a title or a quote of a few words stays in other notes' prose, and leaves what they quote", async () => {
  const sandbox = new Sandbox();
  const mine = "Raise the connection pool size. All tests pass.\n\n> All tests pass.\n";
  const automatic = (quote) => note("source: session", `All tests pass now.\n\n## Evidence\n\n> ${quote}.`);
  sandbox.write("notes/mine.md", mine);
  sandbox.write("notes/theirs.md", automatic("All tests pass"));
  sandbox.write("notes/a.md", note("title: Connection pool size", "It is 20.\n\n## Evidence\n\n> All tests pass."));
  expect(await forget(sandbox, "a")).toMatchObject({ edited: ["notes/theirs.md"], mentions: ["notes/mine.md"] });
  expect(sandbox.read("notes/mine.md")).toBe(mine);
  expect(sandbox.read("notes/theirs.md")).toBe(automatic("(forgotten)"));
});

test("a short line of the note's session does not take every sentence that has its words", async () => {
  const sandbox = new Sandbox();
  const evidence = ["The build failed since golangci wants a newer toolchain."];
  scriptClaude(sandbox, { notes: [cartDraft({ evidence })] });
  await sandbox.capture(cartSession().assistant(`=== golangci-lint ===\n${evidence[0]}`));
  await sandbox.capture(new Transcript().user("Is golangci-lint up to date?").assistant("Yes."));
  sandbox.write("memory.md", "- Run golangci-lint before each push.\n");
  const { facts, conversations } = await forget(sandbox, sandbox.notes()[0].path);
  expect(facts).toEqual([]);
  expect(conversations.edited).toHaveLength(1);
});

test.each([true, false])(
  "what was written later outlives a move of the vault, with auto_commit %s",
  async (commits) => {
    const machine = await new Machine({ auto_commit: commits }).begin();
    machine.write("notes/old.md", note("project: shop", "Old."));
    await forget(machine, "--project", "shop");
    const earlier = new Date(Date.now() - 60_000);
    for (const name of readdirSync(machine.resolve(".forgotten")))
      utimesSync(machine.resolve(`.forgotten/${name}`), earlier, earlier);
    const later = { "notes/new.md": note("project: shop", "New."), "memory.md": "- [shop] Use pnpm.\n" };
    for (const [path, text] of Object.entries(later)) machine.write(path, text);

    const moved = join(machine.home, "moved");
    renameSync(machine.vault, moved);
    machine.configure({ vault_path: moved });
    await machine.json(["work"]);
    expect(machine.files(moved)).toMatchObject(later);
  },
);

test("a file that two machines changed around a forgetting is not held against it for ever", async () => {
  const machines = await sharing(3, (first) => {
    first.write("projects/shop.md", "# Shop\n");
    first.write("memory.md", "- I like tea.\n- [shop] Old fact.\n");
  });
  const [first, second, third] = machines;
  await forget(first, "--project", "shop");
  await first.sync();
  second.write("memory.md", `- I like rain.\n${second.read("memory.md")}- [shop] Offline fact.\n`);
  await second.sync();
  expect(second.read("memory.md")).not.toContain("[shop]");

  second.write("memory.md", `${second.read("memory.md")}- [shop] New fact.\n`);
  expect((await forget(second, "first-note")).edited).not.toContain("memory.md");
  for (const machine of [second, first, third]) {
    await machine.sync();
    expect(machine.read("memory.md")).toContain("- [shop] New fact.");
  }
});

test("forgetting in another folder leaves what this machine keeps for its own vault", async () => {
  const sandbox = new Sandbox();
  const cwd = sandbox.repository("shop-api");
  sandbox.write(join(cwd, "src/cart.js"), "export const total = 1;\n");
  scriptClaude(sandbox, { notes: [cartDraft({ files: ["src/cart.js"] })] });
  const session = cartSession({ cwd });
  await sandbox.endSession(session);
  for (const session_id of [session.id, randomUUID()])
    await sandbox.hook("prompt", { session_id, cwd, prompt: "Why do cart totals drift by a cent with floats?" });
  await sandbox.idle();
  const state = () =>
    filesUnder(sandbox.state)
      .filter((path) => /^(?:logs|recall|sessions|checkouts)\//.test(path))
      .map((path) => [path, path.startsWith("checkouts") || sandbox.read(join(sandbox.state, path))]);
  const before = state();
  expect(JSON.stringify(before)).toMatch(/checkouts\/[\s\S]*sum-cart-totals/);

  const other = join(sandbox.home, "team");
  const copy = sandbox.notes()[0];
  for (const target of [[copy.path], ["--project", "shop-api"], ["--session", session.id]]) {
    sandbox.write(join(other, copy.path), target.length > 1 ? note(`project: shop-api`, "A copy.") : copy.text);
    if (target[0] === "--session") sandbox.write(join(other, "b.md"), note(`session_id: ${session.id}`, "Another."));
    await forget(sandbox, ...target, "--dir", other);
    expect(state()).toEqual(before);
  }
});

test("the same forget again says so, and never falls to another note", async () => {
  const sandbox = new Sandbox();
  const session = randomUUID();
  sandbox.write("notes/redis.md", note("title: Keys expire at noon", "Yes."));
  sandbox.write("notes/cache.md", note("title: Redis", "Mine."));
  sandbox.write("notes/a.md", note("title: The first of two\nproject: shop", "A."));
  sandbox.write("notes/b.md", note(`session_id: ${session}`, "B."));
  sandbox.write("notes/c.md", note("title: The second of two\nproject: shoq", "C."));
  sandbox.write("notes/d.md", note("title: The second of ten", "D."));
  const targets = [["redis"], ["--project", "shop"], ["--session", session], ["The second of two"]];
  for (const target of targets) {
    await forget(sandbox, ...target);
    const again = await sandbox.run(["forget", ...target, "--yes"]);
    expect(again).toMatchObject({ code: 1, stderr: expect.stringContaining("forgotten already") });
    expect(again.stderr).not.toContain("Did you mean");
  }
  expect(existsSync(sandbox.resolve("notes/cache.md"))).toBe(true);
  sandbox.write("notes/redis.md", "Written again.\n");
  expect((await forget(sandbox, "redis")).removed).toEqual(["notes/redis.md"]);
});
