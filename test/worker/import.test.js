import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readNote } from "../../src/vault/note.js";
import { dataPath, hasData } from "../support/data.js";
import { rollout, typed } from "../support/rollout.js";
import { filesUnder, MEMENTO, Sandbox, until } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartSession, Transcript } from "../support/transcript.js";

// @module-tag slow

const daysAgo = (days) => Date.now() - days * 86_400_000;
const dayOf = (time) => new Date(time).toISOString().slice(0, 10);
const choosing = (store, days) => new Transcript({ time: daysAgo(days) }).user(`We decided to keep carts in ${store}.`);

function latestWins({ prompt }) {
  const [quote, store] = /We decided to keep carts in (\w+)\./.exec(prompt.split("<conversation>")[1]);
  return {
    notes: [
      { title: `Keep carts in ${store}`, body: quote, evidence: [quote], supersedes: /name: (.*)/.exec(prompt)?.[1] },
    ],
  };
}

test("shows the cost first, files sessions under their days, oldest first, and adds nothing when repeated", {
  tags: "quick",
}, async () => {
  const box = new Sandbox();
  const calls = scriptClaude(box, latestWins);
  const sessions = [
    choosing("Postgres", 2),
    choosing("Redis", 9),
    new Transcript({ time: daysAgo(5) }).user("Hello"),
    choosing("Memcached", 45),
  ];
  for (const session of [...sessions, new Transcript().command("/clear")]) box.store(session);

  expect((await box.run(["import", "--dry-run"])).stdout).toBe(
    "3 sessions from the last 30 days, 2 of them substantial.\nEstimated cost: under $0.01, in 2 calls to haiku.\n",
  );
  expect(await box.run(["import"])).toMatchObject({ code: 1, stderr: expect.stringContaining("--yes") });
  expect([existsSync(box.vault), calls()]).toEqual([false, []]);

  const { stdout, stderr } = await box.run(["import", "--yes"]);
  expect([stdout, stderr]).toEqual([
    "Imported 3 sessions and wrote 2 notes.\n",
    expect.stringMatching(/Estimated cost.*█ 3\/3/s),
  ]);
  expect(calls()[0].args.join(" ")).toContain("--model haiku");
  expect(filesUnder(join(box.vault, "fleeting"))).toEqual([
    ".gitkeep",
    ...[1, 2, 0].map((index) => `${dayOf(sessions[index].time)}.md`),
  ]);
  expect(box.notes()).toMatchObject([
    { title: "Keep carts in Postgres", source: "import", supersedes: "[[keep-carts-in-redis]]" },
    { title: "Keep carts in Redis" },
  ]);

  const head = box.git(["rev-parse", "HEAD"]);
  expect(await box.json(["import", "--yes"])).toMatchObject({ sessions: 0, imported: 0 });
  expect([box.git(["rev-parse", "HEAD"]), box.git(["status", "--porcelain"]), calls().length]).toEqual([head, "", 2]);
  expect((await box.json(["import", "--dry-run", "--days", "60"])).sessions).toBe(1);
});

test("--project takes a name or a folder", async () => {
  const box = new Sandbox();
  const web = box.repository("shop-web");
  for (const cwd of [web, join(web, "src"), "/srv/shop-api"]) box.store(cartSession({ cwd }));
  expect((await box.json(["import", "--dry-run", "--project", "shop-api"])).sessions).toBe(1);
  expect((await box.json(["import", "--project", "."], { cwd: web })).imported).toBe(2);
});

test("goes on where Ctrl-C stopped it", async () => {
  const box = new Sandbox();
  const calls = scriptClaude(box, ({ prompt }) =>
    prompt.includes("Postgres") ? new Promise(() => setInterval(() => {}, 1000)) : { notes: [] },
  );
  for (const session of [choosing("Redis", 3), choosing("Postgres", 2), choosing("SQLite", 1)]) box.store(session);
  const { child, done } = box.start(process.execPath, [MEMENTO, "import", "--yes"]);
  await until(() => calls().length === 2);
  child.kill("SIGINT");
  expect((await done).signal).toBe("SIGINT");

  scriptClaude(box, latestWins);
  expect(await box.json(["import", "--yes"])).toMatchObject({ resumed: 2, imported: 2, notes: 2 });
  expect([box.lines().length, calls().length, box.git(["status", "--porcelain"])]).toEqual([3, 4, ""]);
});

test("--from codex reads rollouts", async () => {
  const box = new Sandbox();
  box.write(
    join(box.home, ".codex/sessions/2026/12/01/rollout-a.jsonl"),
    rollout([typed("We decided to keep carts in Postgres for good.")]),
  );
  expect(await box.json(["import", "--from", "codex"])).toMatchObject({ imported: 1, notes: 1 });
  expect(box.lines()).toEqual([expect.stringContaining("`019e0000-0000-7000-8000-000000000001` [[shop-api]] (main)")]);
  expect((await box.json(["import", "--from", "codex"])).imported).toBe(0);
});

test("what memento-vault logged is not captured again, but what follows it is", async () => {
  const box = new Sandbox({ sweep_idle_minutes: 0 });
  const calls = scriptClaude(box, { notes: [] });
  const session = cartSession({ time: daysAgo(3) });
  const logged = new Date(session.time).toISOString();
  box.write(
    `fleeting/${logged.slice(0, 10)}.md`,
    `- ${logged.slice(11, 16)} \`${session.id}\` /srv/shop-api (main) — 4 exchanges\n`,
  );
  await box.install();
  await box.hook("session-start", { session_id: "next" });
  await box.endSession(session);
  expect([(await box.json(["import", "--yes"])).sessions, box.lines().length, calls()]).toEqual([0, 1, []]);

  session.time = daysAgo(1);
  await box.endSession(session.user("We decided to round once."));
  expect([box.lines().length, calls()[0].prompt.includes("<user>The cart total")]).toEqual([2, false]);
});

test.runIf(hasData)("a memento-vault vault and its settings open unchanged", async () => {
  const box = new Sandbox();
  box.vault = join(box.home, "vault");
  const original = dataPath("memento-vault-4");
  for (const path of filesUnder(original)) box.write(path, readFileSync(join(original, path)));
  box.write(
    join(box.home, ".memento-vault.yml"),
    "vault_path: ~/vault\nagent_model: opus\nrecall_min_score: 0.4\nsearch_db_path: .search/search.db\n",
  );
  await box.install();

  for (const path of filesUnder(original)) expect(box.read(path)).toBe(readFileSync(join(original, path), "utf8"));
  for (const name of filesUnder(join(original, "notes"))) {
    expect(readNote(box.vault, `notes/${name}`).title).toBe(/^title: (.*)/m.exec(box.read(`notes/${name}`))[1]);
  }
  expect([(await box.json(["status"])).notes, (await box.json(["config"])).llm_model]).toEqual([19, "opus"]);
  expect((await box.run(["doctor"])).stdout).toContain("mean nothing here: recall_min_score, search_db_path");
  expect((await box.capture(cartSession({ cwd: "/home/dev/shop-api" }))).project).toBe("shop-api");
  expect(box.read("projects/shop-api.md")).toContain("Every session, with its id");
});

test("says why an import finds or keeps little, and lists an old day's log under that day", async () => {
  const box = new Sandbox({ llm_backend: "offline", conversation_retention_days: 10 });
  const session = choosing("Redis", 20);
  box.store(session);
  expect((await box.run(["import", "--project", "shpo"])).stdout).toContain("No sessions of the project shpo");
  expect((await box.run(["import", "--yes"])).stdout).toMatch(/wrote 1 note.*With no model.*--redo/s);
  expect((await box.run(["why", "keep-carts-in-redis"])).stdout).toContain("which keeps 10 days");
  const day = dayOf(session.time);
  expect((await box.run(["ls", "--folder", "fleeting"])).stdout).toContain(`fleeting/${day}\t${day}`);
  expect((await box.run(["review", "--project", "shpo"])).stderr).toContain("No note belongs to a project called shpo");
});
