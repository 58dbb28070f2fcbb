import { randomUUID } from "node:crypto";
import fc from "fast-check";
import { expect, test } from "vitest";
import { oneLine } from "../../src/core/text.js";
import { asInlineText, fromInlineText } from "../../src/vault/plain-text.js";
import "../support/seed.js";
import { withFavour } from "../../src/recall/situation.js";
import { withFeedback } from "../../src/vault/feedback-edits.js";
import { parseNote } from "../../src/vault/note.js";
import { shortName } from "../../src/vault/paths.js";
import { sharing } from "../support/machines.js";
import { connect } from "../support/mcp-client.js";
import { CART, CART_PROMPT, daysAgo, RecallSandbox, WEBHOOK } from "../support/recall.js";

// @module-tag slow

const OTHER_PROMPT = "why do we sum prices as integer cents and not as floats?";
const fresh = () => ({ session_id: randomUUID() });

async function shop() {
  const box = new RecallSandbox();
  await box.install();
  const project = "shop-api";
  box.note("cart", { ...CART, project, files: ["cart.js"], "on-command": ["make prices"] });
  box.note("webhook", { ...WEBHOOK, project });
  await box.index();
  const speaks = async (text) => (await text).includes(CART.title);
  const command = { tool_name: "Bash", tool_input: { command: "make prices" } };
  /** The result names the situations in which a new session gets the cart's note. */
  async function heard() {
    const answers = {
      start: await speaks(box.onStart("startup", fresh())),
      prompt: await speaks(box.onPrompt(CART_PROMPT, fresh())),
      other: await speaks(box.onPrompt(OTHER_PROMPT, fresh())),
      read: await speaks(box.onRead("cart.js", fresh())),
      command: await speaks(box.inject("tool", { ...command, ...fresh() })),
    };
    return Object.keys(answers).filter((where) => answers[where]);
  }
  return { box, heard, command };
}

test("a wrong note leaves recall, waits in review with the reason, and can come back", { tags: "quick" }, async () => {
  const { box, heard } = await shop();
  const { call } = await connect(box, box.project);
  const note = shortName("notes/cart.md");
  expect(await call("feedback", { note, verdict: "wrong", reason: "totals: decimals now" })).toMatchObject({
    path: "notes/cart.md",
    title: CART.title,
  });
  expect(await heard()).toEqual([]);
  const doubt = "marked wrong by an agent: totals: decimals now";
  expect(await box.json(["review"])).toMatchObject([{ id: "notes/cart", concerns: ["wrong"], doubt }]);
  expect(await call("search", { query: "cart totals" })).toMatchObject([{ warning: doubt }]);
  expect(box.git(["log", "-1", "--format=%s"])).toContain("Mark notes/cart as wrong");

  await box.json(["review", "cart", "--keep"]);
  expect(await heard()).toEqual(["start", "prompt", "other", "read", "command"]);
});

test("the person's mark shows as they typed it wherever the note does, and no agent lifts it", async () => {
  const { box } = await shop();
  const env = { CLAUDECODE: "1" };
  const warning = "marked wrong: see #now and [[x]]";
  await box.json(["feedback", "cart", "wrong", "see #now and [[x]]"]);
  expect((await box.run(["search", "cart totals"], { env })).stdout).toContain(`\n  This note is ${warning}\n`);
  expect(await box.run(["cat", "cart"])).toMatchObject({
    stdout: box.read("notes/cart.md"),
    stderr: `This note is ${warning}\n`,
  });
  expect((await box.json(["feedback", "cart", "helpful"], { env })).effect).not.toContain("--keep");
  expect(await box.run(["review", "cart", "--keep"], { env })).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("Only they"),
  });
  expect((await box.run(["review"])).stdout).toContain(`    ${warning}\n`);

  await box.json(["feedback", "webhook", "wrong"], { env });
  await box.json(["review", "webhook", "--keep"], { env });
  expect(await box.json(["review"])).toMatchObject([{ id: "notes/cart" }]);
});

test("a reason comes back from its escapes as it was typed", { tags: "quick" }, () => {
  const signs = fc.array(fc.constantFrom(..."\\[]()!%#$<a "), { maxLength: 12 }).map((all) => `a${all.join("")}`);
  const isRestored = (typed) => fromInlineText(asInlineText(typed)) === oneLine(typed);
  fc.assert(
    fc.property(signs, (typed) => typed.includes("$\\$") || isRestored(typed)),
    { numRuns: 3000 },
  );
});

test("noise silences a note only where it was given, and helpful undoes that", async () => {
  const { box, heard, command } = await shop();
  await box.onPrompt(`${CART_PROMPT} of Okapi Ltd`);
  expect(await box.json(["feedback", "cart", "noise"])).toMatchObject({ by: "user", verdict: "noise" });
  expect(box.read("notes/cart.md")).not.toMatch(/okapi/i);
  expect(await heard()).toEqual(["start", "other", "read", "command"]);

  await box.inject("tool", { ...command, ...fresh() });
  await box.json(["feedback", "cart", "noise"]);
  await box.onStart("startup", fresh());
  await box.json(["feedback", "cart", "noise"]);
  await box.json(["feedback", "cart", "helpful"]);
  expect(await heard()).toEqual(["start", "other", "read"]);
});

test("helpful doubles a note's odds at a prompt, and moves it up in the briefing", async () => {
  const { box } = await shop();
  box.note("cart", { ...CART, project: "shop-api", date: daysAgo(2) });
  box.note("older", { title: "Deploy on Tuesdays", project: "shop-api", date: daysAgo(9) });
  box.configure({ briefing_max_notes: 1 });
  async function standing() {
    const [{ confidence }] = (await box.recall("style the cart page header in blue", "--explain")).explain.candidates;
    const isBriefed = (await box.onStart("startup", fresh())).includes(CART.title);
    return { odds: confidence / (1 - confidence), isBriefed };
  }
  const before = await standing();
  expect(before.isBriefed).toBe(false);
  await box.json(["feedback", "cart", "helpful"]);
  expect(await standing()).toEqual({ odds: expect.closeTo(2 * before.odds, 1), isBriefed: true });
});

test("forgetting a session takes its verdicts and their reasons, and the note stays out of recall", async () => {
  const { box } = await shop();
  const env = { CLAUDECODE: "1", CLAUDE_CODE_SESSION_ID: box.session };
  const token = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;
  await box.json(["feedback", "cart", "wrong", `Okapi pays in yen, see ${token}`], { env });
  expect(box.read("notes/cart.md")).toContain("Okapi");
  expect(box.read("notes/cart.md")).not.toContain(token);
  await box.json(["forget", "--session", box.session, "--yes"]);
  expect(box.read("notes/cart.md")).not.toMatch(/Okapi|recall-feedback/);
  expect(await box.json(["review"])).toMatchObject([{ doubt: "marked wrong by an agent" }]);
});

test("bad input is refused, and changes nothing", async () => {
  const { box } = await shop();
  box.write("notes/broken.md", "---\ntitle: [\n---\nText.\n");
  box.write("core/me.md", "I like tea.\n");
  const before = box.read("notes/cart.md");
  for (const [args, cause] of [
    [["cart", "great"], /"great" is not a verdict/],
    [["nothing-like-it", "wrong"], /nothing-like-it/],
    [["cart", "wrong", "x".repeat(501)], /longer than 500/],
    [["broken", "wrong"], /frontmatter|YAML/],
    [["core/me", "wrong"], /not a note that recall chooses/],
  ])
    expect(await box.run(["feedback", ...args])).toMatchObject({ code: 1, stderr: expect.stringMatching(cause) });
  expect(box.read("notes/cart.md")).toBe(before);
});

const NOTE = "---\ntitle: A\n---\nText.\n";
const judge = (text, verdict, by, rest) => withFeedback(text, { day: "2026-01-02", verdict, by, ...rest }, new Date());

test("an agent cannot take back the person's verdict", { tags: "quick" }, () => {
  const doubtsAfter = (first, second) => parseNote("", judge(judge(NOTE, "wrong", first), "helpful", second)).doubts;
  expect(doubtsAfter("user", "agent")).toEqual(["marked wrong"]);
  expect([doubtsAfter("agent", "agent"), doubtsAfter("agent", "user")]).toEqual([[], []]);
});

test("two machines' verdicts on one note merge", async () => {
  const [here, there] = await sharing(2);
  await here.json(["feedback", "first-note", "wrong", "a"]);
  await there.json(["feedback", "first-note", "noise"]);
  await there.json(["feedback", "first-note", "wrong", "b"], { env: { CLAUDECODE: "1" } });
  for (const machine of [here, there, here]) await machine.sync();
  expect((await here.json(["status"])).recall.feedback).toEqual({ helpful: 0, noise: 1, wrong: 2, by_agent: 1 });
  const [{ concerns, doubt }] = await here.json(["review"]);
  expect([concerns, doubt.split("; ").sort()]).toEqual([["wrong"], ["marked wrong by an agent: b", "marked wrong: a"]]);
});

test.each(['a: "b" # c', "- [x], {y}", "`z`: at `start`", "是 'é' \\", "null"])(
  "the reason %j stays text",
  { tags: "quick" },
  (reason) => {
    const note = parseNote("", judge(NOTE.replaceAll("\n", "\r\n"), "wrong", "user", { reason }));
    expect(note).toMatchObject({ title: "A", doubts: [`marked wrong: ${reason}`], feedback: [{ reason }] });
  },
);

test("praise has a limit", { tags: "quick" }, () => {
  let text = NOTE;
  for (let session = 0; session < 30; session++) text = judge(text, "helpful", "user", { session: `s${session}` });
  const { feedback } = parseNote("", text);
  expect(feedback).toHaveLength(20);
  expect(withFavour({ note: { feedback: JSON.stringify(feedback) }, score: 1, confidence: 0.2 }).confidence).toBe(0.5);
});
