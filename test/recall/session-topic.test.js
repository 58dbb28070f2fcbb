import { randomUUID } from "node:crypto";
import { join } from "node:path";
import { expect, test } from "vitest";
import { CART, CART_PROMPT, daysAgo, RecallSandbox, WEBHOOK } from "../support/recall.js";
import { filesUnder } from "../support/sandbox.js";
import { Transcript } from "../support/transcript.js";

// @module-tag slow

const MIGRATIONS = {
  title: "Build indexes concurrently in migrations",
  body: "A plain index build locked the orders table in Postgres and blocked the deploy.",
};
const PROPOSAL = "I can add a handler for the Stripe refund webhook event, so that customers are not charged. Shall I?";

async function shop(more = {}) {
  const box = new RecallSandbox();
  for (const [name, note] of Object.entries({ cart: CART, webhook: WEBHOOK, migrations: MIGRATIONS, ...more }))
    box.note(name, { project: "shop-api", ...note });
  await box.index();
  return box;
}

/** Sends a prompt after the agent's `reply`. */
function answer(box, reply, prompt, payload) {
  const path = new Transcript({ cwd: box.project }).user("Earlier.").assistant(reply).write(join(box.root, "t.jsonl"));
  return box.onPrompt(prompt, { transcript_path: path, ...payload });
}

const checkOut = (box, branch) => box.git(["checkout", "-b", branch], box.project);

test("a yes gets the note on what the agent proposed, once", { tags: "quick" }, async () => {
  const box = await shop();
  expect(await box.onPrompt("yes")).toBe("");

  const text = await answer(box, PROPOSAL, "yes");

  expect(text).toContain(WEBHOOK.title);
  expect(text).not.toMatch(/cents|migrations/);
  expect(box.audit().at(-1).notes[0]).toMatchObject({ verdict: "injected", closeness: expect.any(Number) });
  expect(await answer(box, PROPOSAL, "ok, go ahead")).toBe("");
});

test("a change of subject takes over at once, and another project's session gets nothing", async () => {
  const box = await shop();
  const text = await answer(box, PROPOSAL, "leave that. The deploy is blocked: a migration locked the orders table");
  expect(text.split("\n")[2]).toContain(MIGRATIONS.title);
  expect(await answer(box, PROPOSAL, "yes", { session_id: randomUUID(), cwd: box.repository("blog") })).toBe("");
});

test("what a session said is stored only as terms that the notes hold, and never from private text", async () => {
  const box = await shop();
  await answer(box, "Zanzibar is next.", "look at the postgres deploy <private>stripe</private> with hunter2xyz");
  const record = box.read(
    join(
      box.state,
      "recall",
      filesUnder(join(box.state, "recall")).find((name) => name.endsWith(".jsonl")),
    ),
  );
  expect(record).toContain("deploi");
  expect(record).not.toMatch(/zanzibar|hunter2|stripe/i);
});

test("a slash command counts with its arguments, unless it is one of Memento's", async () => {
  const box = await shop();
  expect(await box.onPrompt(`/memento ${CART_PROMPT}`)).toBe("");
  expect(await box.onPrompt(`/debug ${CART_PROMPT}`)).toContain(CART.title);
  expect(await answer(box, PROPOSAL, "/write-plan")).toContain(WEBHOOK.title);
});

test("cues find a note that shares no word with the prompt", async () => {
  const rule = { title: "Never hard-wrap descriptions", body: "GitHub keeps each line break." };
  expect(await (await shop({ rule })).recalled("ok, let's open a PR for this")).toEqual([]);
  const box = await shop({ rule: { ...rule, cues: ["open a PR", "write up this change"] } });
  expect(await box.recalled("ok, let's open a PR for this")).toEqual(["notes/rule"]);
});

test("a prompt that names another project gets its notes, but a common word names none", async () => {
  const retries = {
    title: "Retry failed exports with backoff",
    body: "Exports retry five times with jittered backoff.",
  };
  const box = await shop({ theirs: { ...retries, project: "billing-worker" }, apis: { ...retries, project: "api" } });
  expect(await box.recalled("how should the api retry failed exports with backoff?")).toEqual([]);
  expect(await box.recalled("how does the api repo retry failed exports with backoff?")).toEqual(["notes/apis"]);
  const { text } = await box.recall("how does billing-worker retry failed exports with backoff?");
  expect(text).toMatch(/Retry failed exports.*from billing-worker/);
});

test("near-copies are given once, but notes that differ in a figure are both given", async () => {
  const copies = [2, 3, 4, 5, 6, 7].map((number) => [
    `cart-${number}`,
    { ...CART, body: `${CART.body} ${"Indeed. ".repeat(number)}` },
  ]);
  const port = (number) => ({ title: `The admin dashboard listens on port ${number}`, body: "It is not public." });
  const box = await shop({ ...Object.fromEntries(copies), a: port(8080), b: port(9090) });
  expect(await box.recalled(CART_PROMPT)).toEqual([expect.stringMatching(/^notes\/cart/)]);
  expect((await box.recalled("which port does the admin dashboard listen on?")).sort()).toEqual(["notes/a", "notes/b"]);
});

test("search finds the notes of a ticket, by its property or its branch", async () => {
  const box = await shop({
    cart: { ...CART, ticket: "SHOP-31" },
    webhook: { ...WEBHOOK, branch: "fix/shop-31-refunds" },
  });
  expect((await box.search("SHOP-31")).sort()).toEqual(["notes/cart", "notes/webhook"]);
});

test("a briefing has one list of rules, then this branch's story, then titles that open by their ids", {
  tags: "quick",
}, async () => {
  const box = await shop({
    cart: { ...CART, branch: "fix/cents", date: daysAgo(40) },
    wraps: { title: "Write PR descriptions without hard wraps", always: true },
    pnpm: { title: "Use pnpm", always: true },
    general: { title: "Answer in English", always: true, project: undefined },
    theirs: { title: "Squash every branch", always: true, project: "blog" },
  });
  box.write("memory.md", "- From now on, use pnpm.");
  box.write("projects/shop-api.md", "- 2026-03-01 `one` — Began on cents\n- 2026-03-02 `two` — Other work\n");
  box.write("fleeting/2026-03-01.md", "- 10:00 `one` [[shop-api]] (fix/cents) — 2 exchanges — Began on cents\n");
  checkOut(box, "fix/cents");
  await box.index();

  const lines = (await box.onStart()).split("\n").slice(3, -1).filter(Boolean);

  expect(lines.map((line) => line.replace(/ \(\w{5}\)$/, " (ID)"))).toEqual([
    "[Standing rules]",
    "- From now on, use pnpm.",
    "- Write PR descriptions without hard wraps (ID)",
    "- Answer in English (ID)",
    "[Last sessions on fix/cents]",
    "- 2026-03-01 — Began on cents",
    "[Notes from fix/cents]",
    expect.stringContaining(`- ${CART.title}: Adding prices`),
    "[Other sessions in shop-api]",
    "- 2026-03-02 — Other work",
    expect.stringMatching(/^\[Notes on shop-api; open one by its id/),
    ...[1, 2].map(() => expect.stringMatching(/^- (?:Webhook handlers|Build indexes)[^:]* \(ID\)$/)),
  ]);
  const id = /\((\w{5})\)$/.exec(lines.find((line) => line.includes(WEBHOOK.title)))[1];
  expect((await box.json(["cat", id])).path).toBe("notes/webhook.md");
  expect(await box.onPrompt(CART_PROMPT)).toBe("");
  expect(await answer(box, PROPOSAL, "yes")).toBe("");
  expect(await box.onPrompt("must stripe webhook handlers be idempotent?")).toContain("Stripe delivers an event");
});
