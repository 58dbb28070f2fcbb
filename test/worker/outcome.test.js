import { randomUUID } from "node:crypto";
import { readdirSync, rmdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { checkOutcome } from "../../src/agents/outcome/check.ts";
import { readOpenItems } from "../../src/vault/open-items.ts";
import { filesUnder, Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession } from "../support/transcript.js";

// @module-tag slow

const HOUR = 3_600_000;
const SUMMARY = "Cart totals no longer drift by a cent.";
const LINK = "[[sum-cart-totals-in-integer-cents|Sum cart totals in integer cents]]";
const noon = (daysAgo) => new Date().setUTCHours(12, 0, 0, 0) - daysAgo * 24 * HOUR;

function answering(answer, box = new Sandbox()) {
  return { box, calls: scriptClaude(box, { notes: [], ...answer }) };
}
const resume = (session) => session.user("Now the refunds.").edit("a.js", "b.js", "c.js").assistant("Refunds work.");
const openWork = (box) => box.notes().filter(({ type }) => type === "open-work");
const itemsOf = (box) => openWork(box).flatMap(({ text }) => text.match(/(?<=^- ).*/gm) ?? []);
const trash = (box) => filesUnder(join(box.vault, ".trash"));
const briefing = async (box, cwd) => {
  const { stdout } = await box.hook("session-start", { session_id: randomUUID(), cwd, source: "startup" });
  await box.idle();
  return JSON.parse(stdout).hookSpecificOutput.additionalContext;
};

test("the line has the summary and the notes, and a later end keeps them", { tags: "quick" }, async () => {
  const { box, calls } = answering({ notes: [cartDraft()], summary: SUMMARY });
  const session = cartSession({ time: noon(1) });
  const day = new Date(session.time).toISOString().slice(0, 10);

  await box.endSession(session);
  const line = `- 12:00 \`${session.id}\` [[shop-api]] (main) — 1 exchange, 3 files edited — ${SUMMARY} · ${LINK}`;
  expect(box.lines()).toEqual([line]);
  expect(box.read("projects/shop-api.md")).toContain(`\`${session.id}\` — ${SUMMARY} (1 exchange, 3 files edited)`);
  expect(box.notes()[0].text).toContain(`- [[fleeting/${day}|${day}]]\n`);

  await box.endSession(session.user("Thanks").assistant("You are welcome."));
  expect(box.lines()).toEqual([line.replace("1 exchange", "2 exchanges")]);
  expect(calls()).toHaveLength(1);
  expect(box.git(["status", "--porcelain"])).toBe("");
});

test("a resumed session is told its summary, and keeps its links after a note is moved", async () => {
  const { box } = answering({ notes: [cartDraft()], summary: SUMMARY });
  const session = cartSession({ time: noon(1) });
  await box.capture(session);
  await box.json(["mv", "sum-cart-totals-in-integer-cents", "cents"]);

  const { calls } = answering({ summary: "Totals and refunds are exact." }, box);
  await box.capture(resume(session));

  expect(calls()[1].prompt).toContain(`<summary_so_far>${SUMMARY}</summary_so_far>`);
  expect(box.lines()).toEqual([
    expect.stringMatching(/— Totals and refunds are exact\. · \[\[cents\|Sum cart totals in integer cents\]\]$/),
  ]);
});

test("each part is told the summary so far, and the last one stands", async () => {
  const box = new Sandbox();
  const calls = scriptClaude(box, ({ prompt }) => ({ notes: [], summary: `Up to ${/part: (\d+)/.exec(prompt)[1]}.` }));
  const session = cartSession({ time: noon(1) });
  for (let turn = 0; turn < 120; turn++)
    session.user(`Question ${turn}: ${`why is order ${turn} slow? `.repeat(60)}`).assistant(`Cause ${turn}.`);

  await box.capture(session);

  expect(calls().length).toBeGreaterThan(1);
  expect(calls()[0].prompt).not.toContain("<summary_so_far>");
  expect(calls()[1].prompt).toContain("<summary_so_far>Up to 1.</summary_so_far>");
  expect(box.lines()).toEqual([expect.stringContaining(`— Up to ${calls().length}.`)]);
});

test("a line that the person edited stays theirs, and is not doubled", async () => {
  const { box } = answering({ notes: [cartDraft()], summary: SUMMARY });
  const session = cartSession({ time: noon(1) });
  await box.capture(session);
  const log = `fleeting/${filesUnder(join(box.vault, "fleeting")).find((name) => name.endsWith(".md"))}`;
  const edited = box.read(log).replace("no longer drift", "never drift");
  box.write(log, edited);

  await box.endSession(session);
  await box.capture(session, "--redo");

  expect(box.read(log)).toBe(edited);
});

test("without a model, the line has the transcript's title, unless that may tell what is private", async () => {
  const box = new Sandbox();
  const titled = (session) => {
    session.entries.push({ type: "ai-title", aiTitle: "Fix cart rounding", sessionId: session.id });
    return session;
  };
  await box.endSession(titled(cartSession({ time: noon(2) })));
  await box.endSession(titled(cartSession({ time: noon(1) }).user("<private>It is the cart</private> Thanks")));

  expect(box.lines()).toEqual([
    expect.stringContaining("— Fix cart rounding → The root cause"),
    expect.stringContaining("— The cart total is off by a cent"),
  ]);
});

test("a summary and open work are redacted, stay text, and name nothing invented", async () => {
  const key = `ghp_${"a1B2c3D4e5".repeat(4).slice(0, 36)}`;
  const open = ["Run `scripts/invented.sh --all`", `Rotate ${key}\n# in ![[secret]]`, "Test src/tax.js"];
  const { box } = answering({ summary: `Fixed [[it]] <b>with</b> ${key} #tag`, open });
  await box.capture(cartSession({ time: noon(2) }));
  expect(box.lines()[0]).toMatch(/— Fixed \\\[\\\[it\]\] &lt;b>with&lt;\/b> \[REDACTED\] \\#tag$/);
  expect(itemsOf(box)).toEqual(["Rotate [REDACTED] # in !\\[\\[secret]]", "Test src/tax.js"]);

  answering({ summary: "Deployed with https://deploy.example.com/v9." }, box);
  await box.capture(cartSession({ time: noon(1) }));
  expect(box.lines()[1]).toContain("The cart total is off by a cent");
  expect(itemsOf(box)).toHaveLength(2);
});

test("later sessions carry open work along and close it, and an older one does not", { tags: "quick" }, async () => {
  const { box, calls } = answering({ open: ["Convert refunds", "Convert taxes"] });
  await box.capture(cartSession({ time: noon(5) }));
  await box.capture(cartSession({ time: noon(5), branch: "other" }));
  expect(calls()[1].prompt).not.toContain("<open>");

  answering({ open: ["Convert taxes"] }, box);
  await box.capture(cartSession({ time: noon(3) }));
  expect(calls()[2].prompt).toContain("<open>Convert refunds</open>");
  const onMain = () => openWork(box).filter(({ branch }) => branch === "main");
  expect(onMain().map(({ text }) => text.split("---\n")[2])).toEqual(["\n- Convert taxes\n"]);

  answering({ open: [] }, box);
  await box.capture(cartSession({ time: noon(2) }));
  answering({ open: ["Something stale"] }, box);
  await box.capture(cartSession({ time: noon(4) }));
  expect(onMain()).toEqual([]);
  expect(openWork(box)).toHaveLength(1);
  expect(trash(box)).toEqual([]);
  expect(box.git(["status", "--porcelain"])).toBe("");
});

test("an import is summarised too, and only a recent session leaves open work", async () => {
  const { box } = answering({ summary: SUMMARY, open: ["Convert refunds"] });
  box.store(cartSession({ time: noon(50), cwd: "/srv/old" }));
  box.store(cartSession({ time: noon(2) }));

  await box.json(["import", "--days", "90", "--yes"]);

  expect(box.lines()).toEqual([expect.stringContaining(SUMMARY), expect.stringContaining(SUMMARY)]);
  expect(openWork(box)).toMatchObject([{ project: "shop-api", source: "import" }]);
});

test("a job that stops after its line is finished without another call, and repeats nothing", async () => {
  const box = new Sandbox();
  const calls = scriptClaude(box, { notes: [cartDraft()], summary: SUMMARY, open: ["Convert refunds"] });
  await box.json(["save", "--global"], { input: JSON.stringify({ notes: [{ title: "Tea", body: "At four." }] }) });
  const vaults = join(box.state, "vaults");
  const record = join(vaults, readdirSync(vaults)[0], "open-work.json");
  // While the model answers, a folder takes the place of the record that is read before open work is written.
  const program = join(box.bin, "claude");
  const obstruct = `if (process.argv[2] !== "auth") require("node:fs").mkdirSync(${JSON.stringify(record)});`;
  box.write(program, box.read(program).replace("\n", `\n${obstruct}\n`));
  await box.run(["capture", box.store(cartSession({ time: noon(1) }))]);
  expect([box.lines().length, itemsOf(box)]).toEqual([1, []]);

  rmdirSync(record);
  await box.run(["work", "--retry"]);

  expect(calls().filter(({ prompt }) => prompt.includes("<conversation>"))).toHaveLength(1);
  expect(box.lines()).toEqual([expect.stringMatching(/cent\. · \[\[[^\]]+\]\]$/)]);
  expect(itemsOf(box)).toEqual(["Convert refunds"]);
  expect(box.notes()).toHaveLength(3);
});

test("another branch's open work leaves the briefing after a month", async () => {
  const { box } = answering({ open: ["Convert refunds"] });
  const cwd = box.repository("shop");
  box.git(["branch", "old"], cwd);
  await box.capture(cartSession({ cwd, branch: "old", time: noon(40) }));
  expect(await briefing(box, cwd)).not.toContain("Convert refunds");
  box.git(["checkout", "old"], cwd);
  expect(await briefing(box, cwd)).toContain("Convert refunds");
});

test("saved or edited open work is never rewritten, and goes to the trash once it is finished", async () => {
  const box = new Sandbox();
  const cwd = box.repository("shop");
  const input = JSON.stringify({ notes: [{ title: "Move to cents", body: "Next: discounts." }] });
  const { notes } = await box.json(["save", "--open-work"], { cwd, input });
  const saved = box.read(notes[0]);
  const later = (hours) => cartSession({ cwd, time: Date.now() + hours * HOUR });

  answering({ open: [] }, box);
  await box.capture(cartSession({ cwd, time: Date.now() - HOUR }));
  const { calls } = answering({ open: ["Convert taxes"] }, box);
  await box.capture(later(1));
  expect(calls()[1].prompt).toContain("<saved_work>Move to cents: Next: discounts.</saved_work>");
  expect(await briefing(box, cwd)).toMatch(/Next: discounts\.[\s\S]*- Convert taxes/);

  const list = openWork(box).find(({ source }) => source === "session");
  box.write(list.path, `${list.text}- Ask about VAT\n`);
  answering({ open: [], answer: { saved_work_done: false } }, box);
  await box.capture(later(2));
  expect(openWork(box).map(({ text }) => text)).toEqual(expect.arrayContaining([saved, box.read(list.path)]));

  answering({ open: [], answer: { saved_work_done: true } }, box);
  await box.capture(later(3));
  expect(openWork(box)).toEqual([]);
  expect(trash(box)).toHaveLength(2);
});

test("the list of a branch goes once the branch is merged or deleted, and not before", async () => {
  const { box } = answering({ open: ["Convert refunds"] });
  const cwd = box.repository("shop");
  const git = (...args) => box.git(args, cwd);
  git("branch", "no-commits-yet");
  for (const branch of ["squashed", "deleted", "alive"]) {
    git("checkout", "-b", branch, "main");
    box.write(join(cwd, `${branch}.js`), `export const name = "${branch}";\n`);
    git("add", ".");
    git("commit", "-m", branch);
  }
  for (const branch of ["squashed", "deleted", "alive", "no-commits-yet", "elsewhere"])
    await box.capture(cartSession({ cwd, branch, time: noon(2) }));
  git("checkout", "main");
  git("merge", "--squash", "squashed");
  git("commit", "-m", "Squash");
  git("branch", "-D", "deleted");

  answering({}, box);
  await box.endSession(cartSession({ cwd, time: noon(1) }));

  expect(openWork(box).map(({ branch }) => branch)).toEqual(["alive", "elsewhere", "no-commits-yet"]);
});

test("forgetting a note takes its link and what retells it; forgetting a session takes what it left open", async () => {
  const draft = cartDraft({ body: "Zanzibar prices drift when they are added as floats." });
  const { box } = answering({ notes: [draft], summary: "Zanzibar totals are exact.", open: ["Recheck Zanzibar"] });
  await box.capture(cartSession({ time: noon(3) }));
  await box.json(["forget", "sum-cart-totals-in-integer-cents", "--yes"]);
  expect(box.lines()).toEqual([expect.stringMatching(/edited — \(forgotten\)$/)]);
  expect(box.notes()).toEqual([]);
  expect(box.read("projects/shop-api.md")).not.toMatch(/zanzibar|integer/i);

  answering({ open: ["Convert refunds"] }, box);
  const first = cartSession({ time: noon(2) });
  await box.capture(first);
  await box.capture(cartSession({ time: noon(1) }));
  expect(itemsOf(box)).toEqual(["Convert refunds"]);
  await box.json(["forget", "--session", first.id, "--yes"]);
  expect(box.notes()).toEqual([]);
});

test("`save` reads a summary and open work, and the briefing shows them as plain text", async () => {
  const box = new Sandbox();
  const cwd = box.repository("shop");
  const save = (input) => box.run(["save", "--session", "s1"], { cwd, input: JSON.stringify(input) });

  expect((await save({ summary: SUMMARY, open: ["Convert refunds"], notes: [cartDraft()] })).code).toBe(0);
  expect(await save({ open: "refunds" })).toMatchObject({ stderr: expect.stringContaining("not a list") });

  expect(box.lines()).toEqual([expect.stringContaining(`— ${SUMMARY} · ${LINK}`)]);
  const text = await briefing(box, cwd);
  expect(text).toContain(`— ${SUMMARY}\n`);
  expect(text).toContain("- Convert refunds");
  expect(text).not.toContain("[[");
});

test("a session that is left open is captured once it is idle, and its end adds only what is new", async () => {
  const { box, calls } = answering({ summary: SUMMARY });
  await box.install();
  const session = cartSession({ time: Date.now() - 6 * HOUR });
  const payload = { ...box.payloadFor(session), source: "startup" };
  const start = async (idleHours) => {
    const time = new Date(Date.now() - idleHours * HOUR);
    utimesSync(payload.transcript_path, time, time);
    await box.hook("session-start", payload, { env: { CLAUDE_PID: String(process.pid) } });
    await box.idle();
  };
  const asked = () => calls().filter(({ prompt }) => prompt.includes("<conversation>"));

  await start(1);
  expect(box.lines()).toEqual([]);
  await start(5);
  await start(6);
  expect(box.lines()).toEqual([expect.stringContaining(SUMMARY)]);

  await box.endSession(resume(session));
  expect(asked()).toHaveLength(2);
  expect(asked()[1].prompt).toContain("Now the refunds.");
  expect(asked()[1].prompt).not.toContain("floating-point");
});

test("forgetting a session takes its items, reworded or in a fork, and leaves the others'", async () => {
  const box = new Sandbox();
  const leave = async (session, open) => {
    answering({ open }, box);
    await box.capture(session, "--force");
    return session;
  };
  await leave(cartSession({ time: noon(4) }), ["Fix the flaky login"]);
  const parent = await leave(cartSession({ time: noon(3) }), ["Fix the flaky login", "Email Zorblax"]);
  const open = ["Fix the flaky login", "Email Zorblax the file", "Convert refunds"];
  await leave(cartSession({ time: noon(2) }), open);
  const fork = cartSession({ time: noon(1) });
  fork.entries = parent.entries.map((entry) => ({ ...entry, sessionId: fork.id }));
  fork.parent = parent.parent;
  const last = await leave(resume(fork), [...open, "Bill Quuxley"]);
  expect(itemsOf(box)).toHaveLength(4);

  await box.json(["forget", "--session", parent.id, "--yes"]);
  expect(itemsOf(box)).toEqual(["Fix the flaky login", "Convert refunds"]);
  await box.json(["forget", "--session", last.id, "--yes"]);
  expect(readOpenItems(openWork(box)[0].text)).toHaveLength(2);
  expect(openWork(box)[0].text).not.toContain(last.id);
});

test("an item that is reworded with an invented path stays as it was", { tags: "quick" }, () => {
  const answer = { summary: "**Fixed** src/**/*.js", open: ["Fix the rounding in tax.js and vat.js", "Run vat.js"] };
  const earlier = ["Fix the rounding in tax.js", "Add a refund test"];
  expect(checkOutcome(answer, (text) => text.includes("vat.js"), earlier)).toMatchObject({
    summary: "Fixed src/**/*.js",
    open: [earlier[0]],
  });
});

test("notes and open work follow a renamed branch, and a list waits for review only if it is held", async () => {
  const { box } = answering({ notes: [cartDraft()], open: ["Convert refunds"] });
  const cwd = box.repository("shop");
  box.git(["checkout", "-b", "fix/cents"], cwd);
  await box.capture(cartSession({ cwd, branch: "fix/cents", time: noon(2) }));
  for (const name of ["fix/cent", "fix/money"]) box.git(["branch", "-m", name], cwd);

  answering({ open: ["Convert taxes"] }, box);
  await box.endSession(cartSession({ cwd, branch: "fix/money", time: noon(1) }));

  expect(box.notes().map(({ branch }) => branch)).toEqual(["fix/money", "fix/money"]);
  expect(readOpenItems(openWork(box)[0].text).map(({ text }) => text)).toEqual(["Convert refunds", "Convert taxes"]);
  const waiting = async () => JSON.stringify(await box.json(["review"]));
  expect(await waiting()).not.toContain("Left to do");
  box.configure({ hold_for_review: true });
  expect(await waiting()).toContain("Left to do in shop (fix/money)");
});

test("the line of a later day tells that day's request, unless it is the session's only line", async () => {
  const { box } = answering({ summary: SUMMARY });
  const [logged, unlogged] = [cartSession({ time: noon(2) }), cartSession({ time: noon(2) })];
  await box.capture(logged);
  answering({}, box);
  for (const session of [logged, unlogged]) {
    session.time = noon(1);
    await box.capture(session.user("What is a cent?").assistant("A hundredth."));
  }
  expect(box.lines().map((line) => line.split(" — ")[2])).toEqual([
    SUMMARY,
    "What is a cent? → A hundredth.",
    expect.stringContaining("The cart total is off by a cent"),
  ]);
});

test("work that a session saved comes first in the briefing and whole, beside the list that it left", async () => {
  const box = new Sandbox();
  const cwd = box.repository("shop");
  const session = cartSession({ cwd, time: Date.now() + HOUR });
  const body = `${"The goal is to hold every amount in cents. ".repeat(12)}Next: discounts.`;
  const input = JSON.stringify({ notes: [{ title: "Move to cents", body }] });
  await box.json(["save", "--open-work", "--session", session.id], { cwd, input });
  answering({ open: ["Convert taxes"] }, box);
  await box.capture(session);
  expect(await briefing(box, cwd)).toMatch(/Next: discounts\.[\s\S]*- Convert taxes/);
});

test("a draft is no duplicate of the open work that its session saved", async () => {
  const { box } = answering({ notes: [cartDraft()] });
  const cwd = box.repository("shop");
  const session = cartSession({ cwd });
  const { title, body } = cartDraft();
  const input = JSON.stringify({ notes: [{ title, body }] });
  await box.json(["save", "--open-work", "--session", session.id], { cwd, input });
  expect((await box.capture(session)).notes).toEqual(["notes/sum-cart-totals-in-integer-cents.md"]);
});
