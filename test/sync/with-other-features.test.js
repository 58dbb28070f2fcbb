import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { mergeText } from "../../src/sync/merge/text.js";
import { withArchiveMark, withRestoredMark } from "../../src/vault/archive-mark.js";
import { setProperties } from "../../src/vault/set-properties.js";
import { withFact } from "../../src/vault/snapshot-facts.js";
import { Machine, sharing } from "../support/machines.js";

// @module-tag slow

test("a note that both sides archived, or both restored, is no conflict", { tags: "quick" }, () => {
  const base = "---\ntitle: Cents\n---\n\nOne.\n";
  const archived = withArchiveMark(base, "notes/a.md", "in review");
  const earlier = { "archived-on": "2020-01-01T10:00:00", "archived-from": "a.md", "archived-because": "superseded" };
  const theirs = setProperties(archived, earlier);
  expect(mergeText("archive/a.md", { base, ours: archived, theirs })).toEqual({ text: theirs });

  const ours = withRestoredMark(archived);
  const restored = setProperties(ours, { "restored-on": "2020-01-01T10:00:00" });
  expect(mergeText("notes/a.md", { base: archived, ours, theirs: restored })).toEqual({ text: ours });
});

test("a fact that was said on both machines has one line, the later; one that a person changed stays", {
  tags: "quick",
}, () => {
  const fact = (text, time, project) => ({ text, time: time * 1000, project, session: "s", weight: 2 });
  const file = (...facts) => facts.reduce(withFact, "- Mine.\n");
  const { text } = mergeText("memory.md", {
    base: file(fact("Use pnpm.", 1)),
    ours: file(fact("Use pnpm.", 5), fact("Tabs.", 2), fact("Be brief.", 6, "shop"), fact("No semis.", 7)),
    theirs: file(fact("Use pnpm.", 3), fact("Tabs.", 4), fact("Be brief.", 8), fact("Semis.", 0)).replace(
      "Se",
      "No se",
    ),
  });
  expect(text.match(/(?<=^- ).*?\.|\d(?=Z)/gm).join(" ")).toBe(
    "Mine. Tabs. 4 Be brief. 8 No semis. 0 Use pnpm. 5 [shop] Be brief. 6 No semis. 7",
  );
});

test("a session is not given the other version of a core file, and review can drop it", async () => {
  const [a, b] = await sharing(2);
  for (const [machine, name] of [
    [a, "Ada"],
    [b, "Bob"],
  ]) {
    machine.write("core/identity.md", `I am ${name}.\n`);
    machine.edit("views/recent.base", "name: ", `name: ${name} `);
  }
  await a.sync();
  const { stdout } = await b.run(["sync"]);
  expect(stdout).toMatch(/recent\.conflict-\S+\.base: keep one of the two/);

  const briefing = await b.hook("session-start", { session_id: "s", cwd: b.home, source: "startup" });
  expect(briefing.stdout.match(/I am \w+/g)).toEqual(["I am Bob"]);

  const [{ copies }] = await b.json(["review"]);
  await b.json(["review", copies[0], "--archive"]);
  expect(await b.json(["review"])).toEqual([]);
  expect(b.pathsHolding("I am Ada.")).toEqual([`.trash/${copies[0]}`]);
});

test("promote does not call a copy synced that git ignores", async () => {
  const a = await new Machine({ extra_vaults: [{ path: "~/team" }] }).begin();
  a.clone(a.bare(), join(a.home, "team"));
  a.write(join(a.home, ".config/git/ignore"), "first-*\n");
  const { code, stdout } = await a.run(["promote", "first-note", "--to", "team", "--json"]);
  expect([code, JSON.parse(stdout)]).toMatchObject([1, { synced: false, problem: expect.stringContaining("ignores") }]);
});

test("git settings meant for code keep back no part of the vault, and what is ignored on purpose stays", async () => {
  const a = new Machine();
  a.write(join(a.home, ".gitconfig"), "[core]\nautocrlf = true\nsafecrlf = true\n");
  a.write(join(a.home, ".config/git/ignore"), "core\nnotes/\nmemory.md\n*.json\n*.local.md\n");
  await a.begin();
  await a.save("Zebra plan", "The plan is to buy all the zebras in town.", { args: ["--global"] });
  await a.json(["forget", "zebra-plan", "--yes"]);
  a.write("notes/mine.local.md", "Not for git.\n");
  a.write(".git/info/exclude", "/views/\n");
  a.write("views/mine.base", "views: []\n");
  const remote = a.bare();
  await a.sync("--remote", remote);

  const pushed = a.git(["ls-tree", "-r", "--name-only", "main"], remote).split("\n");
  const tombstone = expect.stringMatching(/^\.forgotten\//);
  expect(pushed).toEqual(
    expect.arrayContaining([".memento.json", "core/identity.md", "memory.md", "notes/first-note.md", tombstone]),
  );
  expect(pushed.filter((path) => path.includes("mine"))).toEqual([]);
});

test("a push that the user's own hook stops is not taken for being offline", async () => {
  const a = await new Machine().begin();
  a.write(".git/hooks/pre-push", "#!/bin/sh\necho Lint failed >&2\nexit 1\n", { mode: 0o755 });
  expect((await a.run(["sync", "--remote", a.bare()])).stderr).toMatch(/push was rejected .* \(Lint failed\)/);
});

test("what one machine forgot leaves no link under the name that the other gave it", async () => {
  const [a, b] = await sharing(2, (first) =>
    first.save("Close the supplier deal", "It is signed in March.", { cwd: first.repository("shop") }),
  );
  await b.json(["mv", "close-the-supplier-deal", "zqxwombat-deal"]);
  await a.json(["forget", "close-the-supplier-deal", "--yes"]);
  for (const machine of [a, b, a]) await machine.sync();
  expect([a, b].flatMap((machine) => machine.pathsHolding("zqxwombat"))).toEqual([]);
});

test("a note that outlives its renaming and trashing, by an edit elsewhere, keeps its links", async () => {
  const [a, b] = await sharing(2, (first) =>
    first.save("Close the supplier deal", "It is signed in March.", { cwd: first.repository("shop") }),
  );
  await a.json(["mv", "close-the-supplier-deal", "deal"]);
  await a.json(["trash", "deal"]);
  b.edit("notes/close-the-supplier-deal.md", "March", "April");
  for (const machine of [a, b, a]) await machine.sync();
  expect(a.read("notes/close-the-supplier-deal.md")).toContain("April");
  expect(a.read("projects/shop.md").match(/\[\[.*deal\]\]/g)).toEqual([
    "[[close-the-supplier-deal|Close the supplier deal]]",
  ]);
});

const purge = (machine, { remains }) => machine.exec("sh", ["-c", remains.git.purge.join(" &&\n")]);

test("the purge reaches a remote's branch of another name, and spares a remote that is no copy of the vault", async () => {
  const a = await new Machine().begin();
  a.addTools("sh", "grep", "rm");
  const remote = a.bare("remote.git", "master");
  await a.save("Sign for zqxwombat", "The zqxwombat gateway wants a signature.");
  await a.sync("--remote", remote);
  const code = a.bare("code.git");
  const checkout = a.repository("code");
  a.git(["commit", "--allow-empty", "-m", "Code"], checkout);
  a.git(["push", code, "HEAD:refs/heads/main"], checkout);
  a.git(["remote", "add", "--fetch", "code", code]);
  a.write("creds.env", "Staged, and no note.");
  a.git(["add", "creds.env"]);

  expect(await purge(a, await a.json(["forget", "sign-for-zqxwombat", "--yes"]))).toMatchObject({ code: 0 });

  expect([remote, code].map((folder) => a.git(["log", "--all", "--format=%s"], folder))).toEqual([
    "Start anew",
    "Code\nStart",
  ]);
  expect(a.git(["ls-tree", "--name-only", "master"], remote)).not.toContain("creds.env");
  expect(a.git(["cat-file", "--batch-all-objects", "--batch"])).not.toContain("zqxwombat");
  expect(await a.sync()).toMatchObject({ branch: "master", pushed: 0 });
});

test("the purge changes nothing while the remote has a note that this machine lacks", async () => {
  const machines = await sharing(2);
  const [a, b] = machines;
  a.addTools("sh", "grep", "rm");
  const forgotten = await a.json(["forget", "first-note", "--yes"]);
  await b.save("Late note", "It was pushed at the last moment.");
  await b.sync();
  const before = a.git(["rev-parse", "HEAD"]);

  expect((await purge(a, forgotten)).code).not.toBe(0);
  expect(a.git(["rev-parse", "HEAD"])).toBe(before);

  await a.sync();
  expect((await purge(a, forgotten)).code).toBe(0);
  expect(a.git(["log", "--format=%s", "--", "notes/late-note.md"], machines.remote)).toBe("Start anew");
});

test("a private vault is never joined to a team's, and a team's purge is not undone", async () => {
  const settings = { extra_vaults: [{ path: "~/team", name: "team" }] };
  const [ada, fred] = await Promise.all([new Machine(settings).begin(), new Machine(settings).begin()]);
  ada.addTools("sh", "grep", "rm");
  const remote = ada.bare("team.git");
  const teamOf = (machine) => join(machine.home, "team");
  const refusal = async (...args) => (await fred.run(args)).stderr;
  fred.clone(remote, teamOf(fred));
  expect(await refusal("sync", "--remote", remote)).toContain("is a team's vault");

  ada.clone(remote, teamOf(ada));
  await ada.save("Raise for zqxwombat", "The zqxwombat contract pays sixty.");
  for (const note of ["first-note", "raise-for-zqxwombat"]) await ada.json(["promote", note, "--to", "team"]);
  await fred.sync("--dir", teamOf(fred));
  const forgotten = await ada.json(["forget", "raise-for-zqxwombat", "--dir", teamOf(ada), "--yes"]);
  expect(await purge(ada, forgotten)).toMatchObject({ code: 0 });

  expect(await refusal("sync", "--dir", teamOf(fred))).toMatch(/was rewritten.*clone it again/);
  expect(await refusal("sync", "--dir", teamOf(fred), "--remote", "origin")).toContain("was rewritten");
  rmSync(teamOf(fred), { recursive: true });
  expect(await refusal("install", "--yes", "--from", remote)).toContain("is a team's vault");
  expect(ada.git(["log", "--all", "--format=%s"], remote)).toBe("Start anew");
});
