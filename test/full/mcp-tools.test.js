import { expect, test } from "vitest";
import { say, useTool } from "../support/messages-api.js";
import { toolResults, useRealClaude } from "../support/real-claude.js";
import { Sandbox } from "../support/sandbox.js";

const PATH = "notes/evict-carts-by-lru.md";
const CALLS = [
  ["store", { title: "Evict carts by LRU", body: "Redis then keeps the hot ones.", note_type: "decision" }],
  ["append", { path: PATH, text: "Measured in March." }],
  ["search", { query: "redis eviction" }],
  ["get", { path: PATH }],
  ["list", { type: "decision", include_hash: false }],
  ["capture", { session_summary: "Chose an eviction policy.", fleeting_only: true }],
  ["status", {}],
];

test("the real Claude Code calls every tool of the server that install registered", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  const project = box.repository("shop-api");
  const claude = await useRealClaude(box, (body) => {
    const [name, input] = CALLS[toolResults(body).length] ?? [];
    return name ? useTool(`mcp__memento__memento_${name}`, input) : say("Done.");
  });
  await box.install();

  await claude.session("Note the eviction policy.", { cwd: project, args: ["--allowedTools", "mcp__memento"] });

  const results = toolResults(claude.requests.at(-1).body).map(({ content }) => JSON.parse(content[0].text));
  expect(results).toMatchObject([
    { path: PATH, created: true },
    { path: PATH },
    expect.arrayContaining([expect.objectContaining({ path: PATH })]),
    { content: expect.stringContaining("Measured in March.") },
    [{ path: PATH }],
    { project: "shop-api" },
    { note_count: 1 },
  ]);
  expect(box.notes()).toMatchObject([{ source: "mcp", tags: ["agent"], project: "shop-api", branch: "main" }]);
  expect(box.git(["status", "--porcelain"])).toBe("");
});
