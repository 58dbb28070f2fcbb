import { renameSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Machine, sharing } from "../support/machines.js";
import { runRandomSteps } from "../support/sync-run.js";
import { Transcript } from "../support/transcript.js";

// @module-tag slow

const note = (title, body, day = "01") => `---\ntitle: ${title}\ndate: 2026-11-${day}T10:00:00\n---\n\n${body}\n`;
const talk = (cwd, words = "Hello there") => new Transcript({ cwd }).user(words).assistant("Hello.");

async function converge(a, b) {
  await a.sync();
  const result = await b.sync();
  await a.sync();
  expect(a.files()).toEqual(b.files());
  return result;
}

test("edits are committed apart from our writes, and other files never; they survive a pull that touches them", {
  tags: "quick",
}, async () => {
  const [a, b] = await sharing(2);
  a.write(".obsidian/app.json", "theirs");
  a.write("picture.png", "theirs");
  a.git(["add", "."]);
  a.git(["commit", "-m", "By hand"]);
  await a.sync();
  b.write(".git/index.lock", "");
  await b.save("Pending", "Written while git was busy.");
  rmSync(b.resolve(".git/index.lock"));
  for (const path of ["notes/mine.md", "views/mine.base", ".obsidian/app.json", "picture.png", "staged.txt"])
    b.write(path, "mine");
  b.git(["add", "staged.txt"]);

  const { committed } = await b.sync();

  expect(committed).toEqual(["notes/mine.md", "views/mine.base"]);
  expect(b.git(["log", "--first-parent", "--format=%s", "-3"])).toMatch(
    /^Merge .*\nEdit 2 files\nAdd 1 note.*Pending$/,
  );
  expect(b.git(["status", "--porcelain"])).toBe(" M .obsidian/app.json\n M picture.png\nA  staged.txt");
  expect([b.read(".obsidian/app.json"), b.read("picture.png")]).toEqual(["mine", "mine"]);
});

test("namesakes are both kept with their links, and an edit meets an edit, a move, the trash and a removal", async () => {
  const names = ["same", "moved", "archived", "trashed", "removed", "reused"];
  const [a, b] = await sharing(2, (first) => {
    for (const name of names) first.write(`notes/${name}.md`, note(name, `About ${name}.\n\nOpen.`));
    first.write("notes/torn.md", note("torn", "Trashed on one side, and moved on the other."));
    first.write("projects/shop.md", "## Notes\n\n- [[reused]]\n- [[torn]]\n");
  });
  for (const [machine, name, who] of [
    [a, "Plan", "a"],
    [b, "plan", "b"],
  ]) {
    machine.write(`notes/${name}.md`, note("Plan", `The plan of ${who}.`));
    machine.write(`notes/from-${who}.md`, `See [[${name}#Top|it]] and [[moved]].\n`);
  }
  a.edit("notes/same.md", "Open.", "Closed by a.");
  await a.json(["mv", "moved", "elsewhere"]);
  await a.json(["trash", "trashed"]);
  await a.json(["trash", "torn"]);
  await b.json(["mv", "torn", "mended"]);
  a.edit("projects/shop.md", "## Notes", "Ours.\n\n## Notes");
  renameSync(a.resolve("notes/archived.md"), a.resolve("archive/archived.md"));
  rmSync(a.resolve("notes/removed.md"));
  a.write("notes/reused.md", note("reused", "Something new.", "02"));
  for (const name of names) b.edit(`notes/${name}.md`, "Open.", `Done: ${name}.`);

  const { conflicts, renamed } = await converge(a, b);

  expect(renamed).toEqual([{ from: "notes/plan.md", to: "notes/plan-2.md" }]);
  expect([a.pathsHolding("plan of a"), a.pathsHolding("plan of b")]).toEqual([["notes/Plan.md"], ["notes/plan-2.md"]]);
  expect(a.read("notes/from-a.md")).toBe("See [[Plan#Top|it]] and [[elsewhere]].\n");
  expect(a.read("notes/from-b.md")).toBe("See [[plan-2#Top|it]] and [[elsewhere]].\n");
  expect(names.flatMap((name) => a.pathsHolding(`Done: ${name}.`))).toEqual(
    ["notes/same", "notes/elsewhere", "archive/archived", "notes/trashed", "notes/removed", "notes/reused-2"].map(
      (id) => `${id}.md`,
    ),
  );
  expect(a.read("projects/shop.md")).toBe("Ours.\n\n## Notes\n\n- [[reused]]\n- [[mended]]\n- [[reused-2]]\n");
  expect(a.pathsHolding("Closed by a.")).toEqual(conflicts);
  expect(JSON.stringify(await a.json(["review"]))).toContain(conflicts[0]);
  expect((await a.json(["status"])).sync).toMatchObject({ conflicts: 1, unpushed: 0, problem: null });
});

test("what one machine forgot does not come back by the other's edit, nor as a conflict copy", async () => {
  const secret = "The staging database lives in the cupboard behind reception.";
  const [a, b] = await sharing(2, (first) => first.save("Where staging lives", `${secret}\n\nOpen.`));
  a.edit("notes/where-staging-lives.md", "Open.", "Closed by a.");
  await a.sync();
  await a.json(["forget", "where-staging-lives", "--yes"]);
  b.edit("notes/where-staging-lives.md", "Open.", "Closed by b.");
  expect((await b.sync()).conflicts).toHaveLength(1);

  await converge(a, b);

  expect([...a.pathsHolding("cupboard"), ...a.pathsHolding("Closed by")]).toEqual([]);
});

test("two vaults made apart join a remote with another default branch, and keep their captures and projects", async () => {
  const [a, b] = [new Machine({ llm_backend: "offline" }), new Machine({ llm_backend: "offline" })];
  const remote = a.bare("remote.git", "trunk");
  await a.capture(talk(a.repository("code/api", "git@example.com:acme/api.git")));
  await a.capture(talk(a.repository("code/diary")));
  a.write("core/identity.md", "I am Ada.\n");
  await a.sync("--remote", remote);
  const api = b.repository("work/api", "https://example.com/umbrella/api");
  await b.capture(talk(api, "Explain the marmalade endpoint"));
  await b.save("Rate limits", "Ten a second.", { cwd: api });
  const before = (await b.json(["status"])).last_captures;

  expect(await b.sync("--remote", remote)).toMatchObject({ branch: "trunk", conflicts: [] });

  expect(b.read(".memento.json")).toBe(a.read(".memento.json"));
  expect((await b.json(["status"])).last_captures).toEqual(before);
  expect(await b.json(["search", "--sessions", "marmalade"])).toHaveLength(1);
  expect(b.read("core/identity.md")).toBe("I am Ada.\n");
  expect(b.read("notes/rate-limits.md")).toMatch(/^project: api-umbrella$[\s\S]*\[\[api-umbrella\]\]/m);
  expect(
    b
      .lines()
      .map((line) => /\[\[(.*?)\]\]/.exec(line)[1])
      .sort(),
  ).toEqual(["api", "api-umbrella", "diary"]);
  const folders = [
    b.repository("x/other-name", "https://example.com/acme/api"),
    b.repository("y/diary"),
    b.repository("z/diary"),
  ];
  const projects = [];
  for (const folder of folders) projects.push((await b.capture(talk(folder))).project);
  expect(projects).toEqual(["api", "diary", expect.stringMatching(/^diary-/)]);
});

test("install --from sets up a second machine, and changes nothing when the address is wrong", async () => {
  const machines = await sharing(1, async (first) => {
    await first.capture(talk("/srv/shop"));
    first.write("notes/from-the-team.md", "---\npromoted: v1-a-b-c\n---\n\nCopied by hand.\n");
  });
  const b = new Machine();
  const wrong = await b.run(["install", "--yes", "--from", join(b.root, "nothing.git")]);
  expect([wrong.code, b.files(b.home)]).toEqual([1, {}]);

  await b.install("--from", machines.remote);

  expect(b.files()).toEqual(machines[0].files());
  expect((await b.json(["status"])).sync).toMatchObject({ remote: machines.remote, unpushed: 0 });
});

test("a mistyped address does not replace the remote that works", async () => {
  const machines = await sharing(1);
  const [a] = machines;
  const before = (await a.json(["status"])).sync;
  renameSync(machines.remote, `${machines.remote}.away`);
  expect((await a.run(["sync", "--remote", machines.remote])).code).toBe(1);
  renameSync(`${machines.remote}.away`, machines.remote);
  const { code, stderr } = await a.run(["sync", "--remote", join(a.root, "remot.git")]);
  expect([code, stderr]).toEqual([
    1,
    expect.stringMatching(/no repository at .*remot\.git.*still syncs with .*remote\.git/),
  ]);
  expect((await a.json(["status"])).sync).toEqual({ ...before, problem: expect.stringContaining("remote.git") });
  await a.save("Second note", "It goes where the first went.");
  expect(await a.sync()).toMatchObject({ remote: machines.remote, pushed: 1 });
});

test("it refuses a larger repository, a remote that is no vault or is newer, and a purged history", async () => {
  const machines = await sharing(2);
  const [a, b] = machines;
  const refusal = async (machine, ...args) => (await machine.run(["sync", ...args])).stderr;
  const nested = new Machine({ vault_path: "~/work/notes" });
  nested.repository("work");
  await nested.begin();
  expect(await refusal(nested, "--remote", machines.remote)).toMatch(/is part of the repository .*git init/);

  const code = a.repository("code");
  a.write(join(code, "main.js"), "");
  a.git(["add", "."], code);
  a.git(["commit", "-m", "Code"], code);
  expect(await refusal(a, "--remote", code)).toMatch(/is no vault/);

  a.git(["commit", "--amend", "-m", "Purged"]);
  a.git(["push", "--force", machines.remote, "main"]);
  expect(await refusal(b)).toMatch(/was rewritten/);

  a.write(".memento.json", '{"format": 99}');
  a.git(["commit", "-am", "Upgrade"]);
  a.git(["push", machines.remote, "main"]);
  expect(await refusal(b, "--remote", "origin")).toMatch(/newer Memento/);
  expect(b.git(["rev-parse", "main"], machines.remote)).toBe(a.git(["rev-parse", "HEAD"]));
});

test.runIf(process.platform === "linux")("a note whose name is not UTF-8 is named, until it is renamed", async () => {
  const [a, b] = await sharing(2);
  const latin = Buffer.concat([Buffer.from(a.resolve("notes/caf")), Buffer.from([0xe9]), Buffer.from(".md")]);
  writeFileSync(latin, "Open from nine.\n");
  const { code, stderr } = await a.run(["sync"]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/notes\/caf.\.md is not UTF-8.*Rename/)]);
  renameSync(latin, a.resolve("notes/café.md"));
  await converge(a, b);
  expect(b.read("notes/café.md")).toBe("Open from nine.\n");
});

test("a sync that is killed while it writes leaves no merge behind, and the next one finishes it", async () => {
  const [a, b] = await sharing(2, (first) => first.write("notes/same.md", note("Same", "Open.")));
  for (const [machine, who] of [
    [a, "a"],
    [b, "b"],
  ]) {
    machine.edit("notes/same.md", "Open.", `Closed by ${who}.`);
    machine.write("notes/plan.md", note("Plan", `The plan of ${who}.`));
    machine.write("memory.md", `${machine.read("memory.md")}- ${who} follows [[plan]]\n`);
  }
  await a.sync();
  const killer = b.write(
    join(b.root, "kill.cjs"),
    `
    const fs = require("node:fs"), { renameSync } = fs;
    fs.renameSync = (from, to) => { renameSync(from, to); if (from.endsWith(".memento-tmp")) process.kill(process.pid, "SIGKILL"); };
    require("node:module").syncBuiltinESMExports();`,
  );
  let kills = 0;
  for (; (await b.run(["sync"], { env: { NODE_OPTIONS: `--require ${killer}` } })).signal; kills++) {
    expect([b.git(["ls-files", "--unmerged"]), b.pathsHolding("<<<<<<<")]).toEqual(["", []]);
    b.write("memory.md", `${b.read("memory.md")}- after kill ${kills}\n`);
    if (kills > 8) throw new Error("It makes no headway");
  }

  expect(kills).toBeGreaterThan(2);
  expect(b.read("memory.md").match(/^- .*/gm).sort()).toEqual([
    "- a follows [[plan]]",
    ...Array.from({ length: kills }, (_, kill) => `- after kill ${kill}`),
    "- b follows [[plan-2]]",
  ]);
  expect(["plan of a", "plan of b", "Closed by b", "Closed by a"].flatMap((text) => b.pathsHolding(text))).toEqual([
    "notes/plan.md",
    "notes/plan-2.md",
    "notes/same.md",
    expect.stringContaining("same.conflict-"),
  ]);
});

test("three clones converge after a few random steps", () => runRandomSteps(20));
