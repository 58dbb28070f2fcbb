import { join } from "node:path";
import { expect, test } from "vitest";
import { CART, CART_PROMPT, RecallSandbox, WEBHOOK } from "../support/recall.js";

// @module-tag slow

const pathsIn = (text) => [...text.matchAll(/notes\/([\w-]+)\.md\)/g)].map(([, name]) => name);

async function withFiles(files, settings) {
  const box = new RecallSandbox({ tool_context_cooldown: 0, ...settings });
  for (const [number, file] of files.entries())
    box.note(`n${number}`, { title: `Fact ${number}`, project: "shop-api", files: [file] });
  await box.index();
  return box;
}

test("notes that name the file come first, then its folder's, then those on the area", { tags: "quick" }, async () => {
  const box = new RecallSandbox({ tool_context_max_notes: 5 });
  box.note("area", { ...WEBHOOK, project: "shop-api" });
  box.note("folder", { title: "Amounts are in cents", project: "shop-api", files: ["src/billing/"] });
  box.note("file", { title: "Verify before parsing", project: "shop-api", files: ["./src/billing/webhook.ts"] });
  box.note("top-folder", { title: "Use tabs", project: "shop-api", files: ["src"] });
  box.note("other-project", { title: "Reply at once", project: "blog", files: ["src/billing/webhook.ts"] });
  box.note("unrelated", { ...CART, project: "shop-api", files: ["src/cart.js"] });
  await box.index();

  expect(pathsIn(await box.onRead("src/billing/webhook.ts"))).toEqual(["file", "folder", "area"]);
});

test("a note without a project comes for its area only when the path is clearly about it", async () => {
  const box = new RecallSandbox({ tool_context_cooldown: 0 });
  box.note("webhook", WEBHOOK);
  await box.index();
  expect(await box.onRead("src/customers/event.js")).toBe("");
  expect(pathsIn(await box.onRead("src/webhook.js"))).toEqual(["webhook"]);
});

test("a file with a common name gets no notes by its name alone", async () => {
  const box = new RecallSandbox();
  box.note("index", { title: "Add an index on orders before the main import test", project: "shop-api" });
  await box.index();
  for (const path of ["src/index.ts", "src/main.go", "test/utils.js"]) expect(await box.onRead(path)).toBe("");
});

test("a superseded note about a file gives way to its successor", async () => {
  const box = await withFiles(["cart.js"]);
  box.note("new", { title: "A newer fact", supersedes: "[[n0]]" });
  await box.index();
  expect(pathsIn(await box.onRead("cart.js"))).toEqual(["new"]);
});

test("a file in a worktree is the same file", async () => {
  const box = await withFiles(["src/cart.js"]);
  box.git(["worktree", "add", ".worktrees/fix"], box.project);
  expect(pathsIn(await box.onRead(".worktrees/fix/src/cart.js"))).toEqual(["n0"]);
});

test("vendored, lock and configuration files, other tools and excluded folders get nothing", async () => {
  const ignored = [
    "node_modules/a/cart.js",
    "vendor/a.go",
    "package-lock.json",
    "Cargo.lock",
    "vite.config.ts",
    ".env",
  ];
  const box = await withFiles([...ignored, "cart.js", "secret/a.js"], { exclude: ["~/shop-api/secret"] });
  for (const path of [...ignored, "secret/a.js"]) expect(await box.onRead(path)).toBe("");
  expect(await box.onRead("cart.js", { tool_name: "Grep" })).toBe("");
  expect(box.audit().map(({ reason }) => reason)).toEqual(ignored.map(() => "ignored-file"));
});

test("a file is looked up once, and a session's share is capped until it is compacted", async () => {
  const box = await withFiles(["a.js", "b.js", "c.js"], { tool_context_max_injections: 2, session_briefing: false });
  for (const path of ["a.js", "a.js", "none.js", "none.js", "b.js", "c.js"]) await box.onRead(path);
  expect(box.audit().map(({ reason }) => reason)).toEqual([
    "match",
    "cached",
    "no-match",
    "cached",
    "match",
    "session-cap",
  ]);
  await box.onStart("compact");
  expect(pathsIn(await box.onRead("a.js"))).toEqual(["n0"]);
});

test("of parallel reads only one gets notes within the cooldown", async () => {
  const files = ["a.js", "b.js", "c.js", "d.js", "e.js", "f.js"];
  const box = await withFiles(files, { tool_context_cooldown: 3600 });
  const texts = await Promise.all(files.map((path) => box.onRead(path)));
  expect(texts.filter(Boolean)).toHaveLength(1);
});

test("prompts and reads share what the session has seen, but a subagent starts afresh", async () => {
  const box = new RecallSandbox({ tool_context_cooldown: 0 });
  box.note("cart", { ...CART, files: [join(box.project, "a.js")] });
  await box.index();
  expect(await box.onRead("a.js", { agent_id: "first" })).toContain(CART.title);
  expect(await box.onPrompt(CART_PROMPT)).toContain(CART.title);
  expect(await box.onRead("a.js")).toBe("");
  expect(await box.onRead("a.js", { agent_id: "second" })).toContain(CART.title);
});
