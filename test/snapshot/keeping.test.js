import { join } from "node:path";
import { expect, test } from "vitest";
import { formatFact } from "../../src/vault/snapshot-facts.ts";
import { scriptClaude } from "../support/scripted-claude.js";
import { answerWith, SnapshotSandbox } from "../support/snapshot.js";

// @module-tag slow

const SWITCH = "We are switching from REST to gRPC.";
const line = (text, changes) =>
  `${formatFact({ text, project: "shop-api", session: "earlier", time: 1.7e12, weight: 2, ...changes })}\n`;
const proposal = (changes) => ({
  evidence: SWITCH,
  text: "Switching from REST to gRPC.",
  scope: "project",
  weight: 2,
  same_as: 0,
  replaces: [],
  ...changes,
});
const padded = (name) => `${name} ${"is a rather long rule ".repeat(17)}`.trim();

async function vaultWith(memory, settings) {
  const box = new SnapshotSandbox(settings);
  await box.json(["new", "Start"]);
  box.write("memory.md", memory);
  return box;
}

test("offline: a repeat adds nothing, a change replaces, and each project is given its own", async () => {
  const box = await vaultWith("- Mine.\n\n## Project: blog\n- Posts are in French.\n");
  await box.say("From now on all new endpoints are REST. I prefer short answers.");
  await box.say("Going forward, all new endpoints are REST!");
  await box.say("From now on all new endpoints are REST.", "blog");
  await box.say(SWITCH);

  const general = "- Mine.\n## From your sessions\n- I prefer short answers.";
  expect(await box.snapshotFor("shop-api")).toBe(`${general}\n- ${SWITCH}`);
  expect(await box.snapshotFor("other")).toBe(general);
  expect(await box.snapshotFor("blog")).toMatch(
    /French\.\n.*\n- I prefer short answers\.\n- All new endpoints are REST\.$/,
  );
});

test("offline: how to answer holds in every project", async () => {
  const box = await vaultWith("");
  await box.say("From now on, always answer me in British English.");
  expect(await box.snapshotFor("other")).toContain("British English");
});

test("offline: a fact that also became a note is briefed once, and goes from both when it is replaced", async () => {
  const box = await vaultWith("");
  for (const words of ["use pnpm instead of npm for installs", "use yarn instead of pnpm for installs"])
    await box.endSession(await box.say(`From now on, ${words}.`));
  expect(box.notes().filter((note) => /instead/.test(note.title))).toHaveLength(2);

  const { stdout } = await box.hook("session-start", { ...box.payloadFor(box.session()), source: "startup" });
  await box.idle();
  const parts = JSON.parse(stdout).hookSpecificOutput.additionalContext.split("\n\n");
  const told = parts.filter((part) => !part.startsWith("[Last sessions")).join();
  expect(told.match(/\w+ instead of \w+/g)).toEqual(["yarn instead of pnpm"]);
});

test("offline: an addition replaces nothing", async () => {
  const box = await vaultWith(line("Support Node 20."));
  await box.say("From now on, also support Node 22.");
  expect(box.facts()).toEqual(["[shop-api] Support Node 20.", "[shop-api] Support Node 22."]);
});

test("a fact goes when the note of the same statement is superseded", async () => {
  const box = await vaultWith("");
  await box.endSession(await box.say("From now on, store sessions in Redis. From now on, deploy on Tuesday mornings."));
  expect(box.facts()).toHaveLength(2);
  await box.endSession(
    box.session().user("We decided to store sessions in Postgres instead of Redis.").assistant("OK."),
  );
  expect(box.facts()).toEqual(["[shop-api] Deploy on Tuesday mornings."]);
  expect(box.git(["status", "--porcelain"])).toBe("");
});

test("the user's heading or brackets mean a project only by its exact name", async () => {
  const box = await vaultWith(
    "- [tools] Bracketed.\n- [x] Ticked.\n## tools\n### Deep\n- Under it.\n## Tools\n- Topic.\n",
  );
  box.write("projects/tools.md", "");
  expect(await box.snapshotFor("blog")).toBe("- [x] Ticked.\n## Tools\n- Topic.");
  expect(await box.snapshotFor("tools")).toMatch(/Bracketed[\s\S]*Under it[\s\S]*Topic/);
});

test("the model sees only this session's facts, and can replace only lines that are still ours", {
  tags: "quick",
}, async () => {
  const mine = `- Use REST. <private>Alice</private>\n${line("Serve REST on 80.").replace("80", "8080")}`;
  const others = line("REST is the default.", { project: undefined }) + line("Blog rule.", { project: "blog" });
  const box = await vaultWith(mine + line("Endpoints are REST.") + others);
  const calls = scriptClaude(box, answerWith({ facts: [proposal({ replaces: [1, 2, 3, 4, 99] })] }));
  await box.say(`${SWITCH} Start now.\n\nThe cart is slow.`);

  expect(calls().map(({ prompt }) => prompt)).toEqual([expect.stringContaining("3. (project) Endpoints are REST.")]);
  expect(calls()[0].prompt).not.toMatch(/Alice|Blog rule|cart/);
  expect(box.read("memory.md").startsWith(mine + others)).toBe(true);
  expect(box.facts().at(-1)).toBe("[shop-api] Switching from REST to gRPC.");
  expect((await box.json(["status"])).spend.calls).toBe(1);
});

test.each([
  ["no facts", { facts: [] }, []],
  ["an invented quote", { facts: [proposal({ evidence: "Always use GraphQL everywhere." }), null, 7] }, []],
  ["an invented fact", { facts: [proposal({ text: "Switching from REST to gRPC 1.60." })] }, [`[shop-api] ${SWITCH}`]],
  ["a draft of a note", { notes: [{ title: "gRPC", body: "Soon.", evidence: [SWITCH] }] }, [`[shop-api] ${SWITCH}`]],
])("an answer with %s", async (_, answer, facts) => {
  const box = new SnapshotSandbox();
  scriptClaude(box, answerWith(answer));
  await box.say(SWITCH);
  expect([box.facts(), box.queued()]).toEqual([facts, []]);
});

test("nonsense shows in status, and when tried again does not undo a later statement", async () => {
  const box = new SnapshotSandbox();
  scriptClaude(box, answerWith({ weather: "fine" }));
  const { id } = await box.say("From now on, indent with tabs.");
  expect(await box.json(["status"])).toMatchObject({
    queue: { pending: 1, failed: 0 },
    failures: [{ session_id: id, cause: expect.stringContaining("no list of facts") }],
  });
  box.configure({ llm_backend: "offline" });
  await box.say("From now on, indent with spaces.");
  expect(await box.json(["work", "--retry"])).toMatchObject({ finished: 1, queue: { pending: 0, failed: 0 } });
  expect(box.facts()).toEqual(["[shop-api] Indent with spaces."]);
});

test("a statement waits for the daily cap, and its journalled answer needs no second call", async () => {
  const box = await vaultWith("", { daily_call_limit: 0 });
  const calls = scriptClaude(box, answerWith({ facts: [proposal()] }));
  await box.say(SWITCH);
  expect(calls()).toEqual([]);

  const marker = box.read(".memento.json");
  box.configure({ daily_call_limit: 9 });
  box.write(".memento.json", marker.replace('"format":1', '"format":99'));
  await box.run(["work"]);
  expect([calls().length, box.facts()]).toEqual([1, []]);
  box.write(".memento.json", marker);
  await box.json(["work", "--retry"]);
  expect([calls().length, box.facts().length]).toEqual([1, 1]);
});

test("when full, the least useful fact of ours becomes a note", async () => {
  const ours = ["A1", "B2", "C3", "D4", "E5"].map((name) => line(padded(name), { weight: name === "C3" ? 1 : 2 }));
  const mine = `- ${padded("Mine")} ${"and more ".repeat(19)}\n`;
  const box = await vaultWith(`${mine}## From your sessions\n${ours.join("")}`);
  await box.say("From now on, write the changelog entry together with the change that it describes.");

  expect(box.facts().map((fact) => fact.split(" ")[1])).toEqual(["A1", "B2", "D4", "E5", "Write"]);
  expect(box.read("memory.md").startsWith(mine)).toBe(true);
  expect(box.notes().filter(({ source }) => source === "snapshot")).toMatchObject([
    { project: "shop-api", session_id: "earlier", text: expect.stringContaining(padded("C3")) },
  ]);
  expect(await box.snapshotFor("shop-api")).toMatch(/Mine[\s\S]*it describes\.$/);
});

test("when the user's lines alone overflow, they stay, doctor says so, and a new fact becomes a note", async () => {
  const memory = `${line("Answer briefly.", { project: undefined })}## Project: shop-api\n${`- ${padded("Mine")}\n`.repeat(7)}`;
  const box = await vaultWith(memory);
  await box.say(SWITCH);

  expect(box.read("memory.md")).toBe(memory);
  expect(box.notes().map(({ title }) => title)).toContain(SWITCH.slice(0, -1));
  expect((await box.snapshotFor("shop-api")).length).toSatisfy((length) => length > 2400 && length <= 2500);
  expect((await box.run(["doctor"])).stdout).toMatch(/your own lines in memory\.md for shop-api overflow/);
});

test.each(["session", "project"])("forgetting a %s takes its facts, and its statement in the queue", async (kind) => {
  const box = new SnapshotSandbox();
  const session = await box.say("Never push to main.");
  scriptClaude(box, { code: 1, stdout: "" });
  await box.stop(session.user(SWITCH).assistant("Yes."));
  const [job] = box.queued();
  await box.json(["forget", `--${kind}`, kind === "session" ? session.id : "shop-api", "--yes"]);
  await box.idle();
  expect([box.facts(), box.queued()]).toEqual([[], []]);

  // As on a machine that had it queued when the tombstone arrived.
  box.write(join(box.state, "queue", `${JSON.parse(job).id}.json`), job);
  box.configure({ llm_backend: "offline" });
  await box.json(["work", "--retry"]);
  expect([box.facts(), box.queued()]).toEqual([[], []]);
});
