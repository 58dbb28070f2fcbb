import { expect, test } from "vitest";
import { shortName } from "../../src/vault/paths.js";
import { withFact } from "../../src/vault/snapshot-facts.js";
import { connect } from "../support/mcp-client.js";
import { CART, CART_PROMPT, daysAgo, RecallSandbox, WEBHOOK } from "../support/recall.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartSession } from "../support/transcript.js";

// @module-tag slow

const lineOf = (output) => JSON.parse(output || "{}").systemMessage;

async function start(box, source = "startup", options = {}) {
  const { stdout } = await box.hook("session-start", { session_id: "s", cwd: box.project, source }, options);
  await box.idle();
  return lineOf(stdout);
}

test.each(["command", "warm"])("a turn gets one line about recall, by the %s path", { tags: "quick" }, async (path) => {
  const box = new RecallSandbox();
  box.note("cart", CART);
  for (const name of ["a", "b", "c", "d"])
    box.note(name, { title: `Run \u001b[31m${name}\u0007\u202e\nalone`, body: name, "on-command": [`tool-${name}`] });
  await box.index();
  const { client } = path === "warm" ? await connect(box, box.project) : {};
  async function fire({ prompt, command, agent_id }) {
    const payload = { session_id: box.session, cwd: box.project, prompt, agent_id, tool_name: command && "Bash" };
    if (!client) return (await box.hook(prompt ? "prompt" : "tool", { ...payload, tool_input: { command } })).stdout;
    return (await client.callTool({ name: "memento_hook", arguments: { ...payload, command } })).content[0].text;
  }

  const first = JSON.parse(await fire({ prompt: CART_PROMPT }));
  expect(first.systemMessage).toBe(`Memento recalled “${CART.title}” (${shortName("notes/cart.md")})`);
  expect(first.hookSpecificOutput.additionalContext).not.toContain("Memento recalled");
  const later = await fire({ command: "tool-a" });
  expect([later.includes("alone"), lineOf(later)]).toEqual([true, undefined]);

  expect(await fire({ prompt: "yes" })).toBe("");
  expect(lineOf(await fire({ command: "tool-b", agent_id: "sub" }))).toBeUndefined();
  const parallel = await Promise.all([fire({ command: "tool-b" }), fire({ command: "tool-c" })]);
  expect(parallel.map(lineOf).filter(Boolean)).toEqual([expect.stringMatching(/^Memento recalled “Run [bc] alone”/)]);

  box.configure({ quiet: true });
  await fire({ prompt: "yes" });
  const quiet = await fire({ command: "tool-d" });
  expect([quiet.includes("alone"), lineOf(quiet)]).toEqual([true, undefined]);
});

test("a start tells once what was learned, and only to a person", async () => {
  const box = new RecallSandbox();
  const learned = (days) => ({ source: "session", date: daysAgo(days) });
  box.note("by-hand", { title: "Typed by hand", date: daysAgo(0) });
  box.note("imported", { title: "Imported", source: "import", date: daysAgo(0) });
  await box.index();
  expect(await start(box)).toBeUndefined();

  box.note("cart", { ...CART, ...learned(0) });
  await box.index();
  expect(await start(box, "compact")).toBeUndefined();
  expect(await start(box, "startup", { env: { CLAUDE_CODE_SESSION_ATTENDED: "0" } })).toBeUndefined();
  expect(await start(box)).toBe(`Memento learned “${CART.title}”`);
  expect(await start(box)).toBeUndefined();

  // These arrive late, as after a sync.
  box.note("webhook", { ...WEBHOOK, ...learned(1) });
  for (const days of [2, 3, 4, 5]) box.note(`n${days}`, { title: `Note ${days}`, ...learned(days) });
  box.note("wrong", { title: "Wrong", ...learned(0), doubtful: "marked wrong" });
  await box.index();
  box.configure({ quiet: true });
  expect(await start(box)).toBeUndefined();
  box.configure({ quiet: false });
  expect(await start(box)).toBe(`Memento learned “${WEBHOOK.title}”, “Note 2”, “Note 3” and 2 more`);

  box.write("memory.md", withFact("", { text: "Services talk gRPC.", session: "s", time: Date.now(), weight: 2 }));
  expect(await start(box)).toBe("Memento learned “Services talk gRPC.”");
});

test("a start does not name what was learned in a project that is now excluded", async () => {
  const box = new RecallSandbox({ exclude: ["~/clients"] });
  box.repository("clients/acme");
  box.note("cart", { ...CART, source: "session", date: daysAgo(0) });
  box.note("payroll", { title: "Payroll drops bonuses", project: "acme", source: "session", date: daysAgo(0) });
  await box.index();
  expect(await start(box)).toBe(`Memento learned “${CART.title}”`);
});

test("a start tells once that a session waits for the cap", async () => {
  const box = new RecallSandbox({ daily_call_limit: 0 });
  await box.install();
  scriptClaude(box, { notes: [] });
  await box.endSession(cartSession());
  expect(await start(box)).toMatch(/^Memento: Today's cap on model calls is reached/);
  expect(await start(box)).toBeUndefined();
});
