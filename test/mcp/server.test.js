import { rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { connect } from "../support/mcp-client.js";
import { CART, CART_PROMPT, RecallSandbox, WEBHOOK, WEBHOOK_PROMPT } from "../support/recall.js";

// @module-tag slow

async function serve() {
  const box = new RecallSandbox();
  box.note("cart", { ...CART, files: ["cart.js"] });
  box.note("webhook", WEBHOOK);
  await box.index();
  const { client } = await connect(box, box.project);
  let sessions = 0;
  async function warm(input) {
    const payload = { session_id: `warm-${sessions++}`, cwd: box.project, ...input };
    const { content, isError } = await client.callTool({ name: "memento_hook", arguments: payload });
    expect(isError).toBeFalsy();
    return content[0].text && JSON.parse(content[0].text).hookSpecificOutput.additionalContext;
  }
  return { box, client, warm };
}

test("the warm path gives the answers of the command hooks, and shares their memory of a session", {
  tags: "quick",
}, async () => {
  const { box, warm } = await serve();
  for (const prompt of [CART_PROMPT, WEBHOOK_PROMPT, "yes", "write a haiku"]) {
    expect(await warm({ prompt })).toBe(await box.onPrompt(prompt));
  }
  const read = await warm({ file_path: join(box.project, "cart.js") });
  expect(read).toContain(CART.title);
  expect(read).toBe(await box.onRead("cart.js", { session_id: "cold" }));
  expect(await warm({ prompt: CART_PROMPT, session_id: box.session })).toBe("");
});

test("a running server follows the settings, a pause and a new index", async () => {
  const { box, warm } = await serve();
  expect(await warm({ prompt: CART_PROMPT })).toContain(CART.title);
  box.configure({ prompt_recall: false });
  expect(await warm({ prompt: CART_PROMPT })).toBe("");
  box.configure({ prompt_recall: true });
  await box.run(["pause"]);
  expect(await warm({ prompt: CART_PROMPT })).toBe("");
  await box.run(["resume"]);
  box.note("cart", { ...CART, body: "Cart totals are whole cents in a bigint." });
  await box.index();
  expect(await warm({ prompt: CART_PROMPT })).toContain("bigint");
});

test("it outlives a damaged index, a huge prompt, bad arguments and a missing vault", async () => {
  const { box, client, warm } = await serve();
  writeFileSync(box.indexFiles()[0], "not a database ".repeat(500));
  expect(await warm({ prompt: CART_PROMPT })).toBe("");
  await box.idle();
  expect(await warm({ prompt: "lorem ipsum ".repeat(1_000_000) })).toBe("");
  expect(await client.callTool({ name: "memento_search", arguments: { query: 7 } })).toMatchObject({ isError: true });
  expect(await warm({ prompt: CART_PROMPT })).toContain(CART.title);

  rmSync(box.vault, { recursive: true });
  expect(await warm({ prompt: CART_PROMPT })).toBe("");
  expect(await client.callTool({ name: "memento_search", arguments: { query: "cart" } })).toMatchObject({
    isError: true,
    content: [{ text: expect.stringContaining("memento install") }],
  });
});

test("memento_search finds a note written a moment ago", async () => {
  const { box, client } = await serve();
  box.note("walrus", { title: "Walrus facts", body: "Tusks." });
  const { content } = await client.callTool({ name: "memento_search", arguments: { query: "walrus" } });
  expect(JSON.parse(content[0].text)).toMatchObject([{ path: "notes/walrus.md", title: "Walrus facts" }]);
});

test("it passes over lines that are no requests, and exits when its input closes", async () => {
  const box = new RecallSandbox();
  const { code, stdout } = await box.run(["mcp"], {
    input: 'nonsense\n{}\n{"jsonrpc":"2.0","id":1,"method":"ping"}\n',
  });
  expect([code, JSON.parse(stdout)]).toEqual([0, { jsonrpc: "2.0", id: 1, result: {} }]);
});
