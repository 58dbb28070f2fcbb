import { expect, test } from "vitest";
import { RecallSandbox } from "../support/recall.js";

// @module-tag slow

const project = "shop-api";
const RULE = { title: "Never reset the shared database", body: "Staging uses it too.", project, always: true };
const run = (box, command) => box.inject("tool", { tool_name: "Bash", tool_input: { command } });

async function boxWith(notes) {
  const box = new RecallSandbox();
  await box.install();
  for (const [name, note] of Object.entries(notes)) box.note(name, note);
  await box.index();
  return box;
}

test("a rule that the briefing named is given in full once, when its trigger fires", async () => {
  const box = await boxWith({ reset: { ...RULE, "on-command": ["prisma migrate"] } });
  expect(await box.onStart()).toContain(RULE.title);
  expect(await box.onPrompt("reset the shared database")).toBe("");
  expect(await run(box, "npx prisma migrate reset")).toContain(RULE.body);
  expect(await run(box, "npx prisma migrate reset")).toBe("");
});

test("a rule that the briefing lacked comes with the next prompt, and again after a compaction", async () => {
  const box = await boxWith({ tags: { title: "Tag each release", project, always: true } });
  await box.onStart();
  box.note("reset", RULE);
  await box.index();
  expect(await box.onPrompt("rename the helper")).toMatch(/Never reset the shared database.*standing rule/);
  expect(await box.onPrompt("and the other one")).toBe("");
  await box.onStart("compact");
  expect(await box.onPrompt("go on")).toContain(RULE.title);
});

test("a note that supersedes another applies where that did, but an agent does not take over a rule", async () => {
  const box = await boxWith({ reset: { ...RULE, "on-command": ["prisma migrate"] } });
  const save = async (title, supersedes, env) => {
    const input = JSON.stringify({ notes: [{ title, body: "It moved.", supersedes, "on-error": ["P3005"] }] });
    const { notes } = await box.json(["save"], { input, cwd: box.project, env });
    return box.notes().find(({ path }) => path === notes[0]);
  };
  const persons = await save("Reset only your own schema", "reset");
  expect(persons).toMatchObject({ always: true, "on-command": ["prisma migrate"], "on-error": ["P3005"] });
  const agents = await save("Reset whatever you like", persons.path, { CLAUDECODE: "1" });
  expect([agents.always, agents.supersedes]).toEqual([undefined, undefined]);
});

test("a yes answers the question that closes a long reply, and a ticket is not its words", async () => {
  const box = await boxWith({
    pr: { title: "Write descriptions without hard wraps", cues: ["open a pull request"], project },
    coupons: { title: "Coupons stack once", branch: "feat/SHOP-31-coupons", project },
    stores: { title: "The shop has 31 warehouses", project },
    deploy: { title: "Warm the cache first", cues: ["deploy"], project },
  });
  const reply = `${"The helper has its new name, and its callers follow. ".repeat(40)}Shall I open a pull request?`;
  const line = JSON.stringify({
    type: "assistant",
    message: { role: "assistant", content: [{ type: "text", text: reply }] },
  });
  const transcript_path = box.write(`${box.root}/session.jsonl`, `${line}\n`);
  expect(await box.onPrompt("yes", { transcript_path })).toContain("hard wraps");
  expect(await box.search("SHOP-31")).toEqual(["notes/coupons"]);
  expect(await box.recalled("/deploy")).toEqual(["notes/deploy"]);
});
