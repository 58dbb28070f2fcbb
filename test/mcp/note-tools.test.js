import { createHash } from "node:crypto";
import { expect, test } from "vitest";
import { connect } from "../support/mcp-client.js";
import { Sandbox } from "../support/sandbox.js";
import { cartSession, ROOT_CAUSE } from "../support/transcript.js";

// @module-tag slow

const LRU = { title: "Evict carts by LRU", body: "Redis then keeps the hot ones." };
const PATH = "notes/evict-carts-by-lru.md";

test("each tool says whether it only reads, and none destroys", { tags: "quick" }, async () => {
  const { client } = await connect(new Sandbox());
  const { tools } = await client.listTools();
  const named = (isWanted) =>
    tools.filter(({ annotations }) => isWanted(annotations)).map(({ name }) => name.replace("memento_", ""));

  expect(named((hints) => hints.readOnlyHint)).toEqual([
    "search",
    "get",
    "list",
    "timeline",
    "search_sessions",
    "why",
    "status",
    "hook",
  ]);
  expect(named((hints) => !hints.readOnlyHint && hints.destructiveHint === false)).toEqual([
    "store",
    "append",
    "capture",
    "feedback",
  ]);
  expect(tools).toHaveLength(12);
});

test("a stored note is committed once, waits for review, and is found, listed and read", {
  tags: "quick",
}, async () => {
  const box = new Sandbox();
  const { call } = await connect(box, box.repository("shop-api"));
  const input = {
    ...LRU,
    note_type: "decision",
    tags: ["redis"],
    certainty: 4,
    validity_context: "while carts expire",
    session_id: "s1",
  };

  expect(await call("store", input)).toEqual({ path: PATH, title: LRU.title, created: true });
  expect(await call("store", input)).toMatchObject({ path: PATH, created: false, idempotent: true });

  expect(box.notes()).toMatchObject([
    {
      type: "decision",
      tags: ["agent", "redis"],
      source: "mcp",
      project: "shop-api",
      branch: "main",
      certainty: 4,
      session_id: "s1",
    },
  ]);
  expect(box.git(["status", "--porcelain"])).toBe("");
  expect(await box.json(["ls", "--source", "mcp", "--tag", "agent"])).toMatchObject([{ path: PATH }]);
  expect((await call("search", { query: "redis" }))[0]).toEqual({
    path: PATH,
    title: LRU.title,
    score: expect.any(Number),
    snippet: LRU.body,
  });
  expect(await call("list", { tag: "redis" })).toEqual([
    { path: PATH, title: LRU.title, hash: createHash("sha256").update(box.read(PATH)).digest("hex") },
  ]);
  expect(await call("get", { path: "evict-carts-by-lru" })).toMatchObject({
    path: PATH,
    content: box.read(PATH),
    backlinks: ["projects/shop-api"],
  });
  expect(await call("status")).toMatchObject({
    vault_path: box.vault,
    vault_exists: true,
    note_count: 1,
    project_count: 1,
    off: null,
  });
});

test("a note's project is a folder, a name or none", async () => {
  const box = new Sandbox();
  const { call } = await connect(box);
  const projects = { a: box.repository("shop-api"), b: "Billing", c: "", d: undefined };
  for (const [title, project] of Object.entries(projects)) await call("store", { title, body: "x", project });
  expect(box.notes().map(({ project }) => project)).toEqual(["shop-api", "billing", undefined, undefined]);
});

test("secrets go neither in nor out, and appended text stays text", async () => {
  const box = new Sandbox();
  const { call } = await connect(box);
  await call("store", LRU);
  const mine = "Mine: DB_PASSWORD=hunter2hunter2 <private>diary</private>\n";
  box.write("notes/mine.md", mine);

  await call("append", {
    path: "mine",
    heading: "Later",
    text: "API_TOKEN=abc123def456ghi789 <script> [[evict-carts-by-lru]]",
  });

  expect(box.read("notes/mine.md")).toBe(
    `${mine}\n## Later\n\nAPI_TOKEN=[REDACTED] &lt;script> [[evict-carts-by-lru]]\n`,
  );
  expect((await call("get", { path: "mine" })).content).not.toMatch(/hunter2|diary/);
});

test("capture logs a line and a note, once, and nothing while paused", async () => {
  const box = new Sandbox();
  const { call } = await connect(box);
  const cwd = box.repository("shop-api");
  const report = {
    session_summary: "Moved the cart to integer cents. Floats drifted.\n# Not a heading",
    cwd,
    agent: "codex",
    files_edited: [`${cwd}/src/cart.js`],
    session_id: "../(odd",
  };

  const first = await call("capture", report);
  expect(await call("capture", report)).toEqual(first);
  await box.json(["pause"]);
  expect(await call("capture", { session_summary: "Other work." })).toEqual({ skipped: "paused" });

  expect(first).toMatchObject({ project: "shop-api", note_path: "notes/moved-the-cart-to-integer-cents.md" });
  expect(box.lines()).toEqual([expect.stringContaining("[[shop-api]] (main) — codex, 1 file edited — Moved the cart")]);
  expect(box.read(first.fleeting)).toContain(first.session_id);
  expect(box.notes()).toMatchObject([{ source: "mcp-capture", tags: ["agent"], files: ["src/cart.js"] }]);
  expect(box.git(["status", "--porcelain"])).toBe("");
});

test("a bad call gets an error that says why, and the server goes on", async () => {
  const box = new Sandbox();
  const { call } = await connect(box);
  await call("store", LRU);

  expect((await call("get", { path: "../.bashrc" })).error).toContain("leads out of the vault");
  expect((await call("append", { path: "evict-carts-by-lur", text: "x" })).error).toContain(
    "Did you mean notes/evict-carts-by-lru?",
  );
  expect((await call("store", { title: " ", body: "x" })).error).toContain("title must not be empty");
  expect((await call("store", { ...LRU, certainty: 95 })).error).toContain("certainty");
  expect((await call("status")).note_count).toBe(1);
});

test("past sessions are searched, compactly unless widened, and a note is traced to its own", async () => {
  const box = new Sandbox();
  const session = cartSession().user("Now the invoices");
  const { notes } = await box.capture(session);
  const { call } = await connect(box);

  const [compact] = await call("search_sessions", { query: "floating point" });
  const [widened] = await call("search_sessions", { query: "floating point", context: 1 });

  expect([compact.session_id, compact.turns, widened.turns.length]).toEqual([session.id, undefined, 2]);
  expect(await call("why", { path: notes[0] })).toMatchObject({
    session_id: session.id,
    evidence: [{ quote: ROOT_CAUSE, turn: 1 }],
  });
});

test("a note of another vault opens by the path that search gives", async () => {
  const box = new Sandbox({ extra_vaults: ["~/team"] });
  box.write("same.md", "Ours");
  box.write(`${box.home}/team/same.md`, "The wombat rule");
  const { call } = await connect(box);
  const [{ path }] = await call("search", { query: "wombat" });
  expect([(await call("get", { path })).content, (await call("why", { path })).path]).toEqual([
    "The wombat rule",
    "same.md",
  ]);
});

test("a second summary adds a line, and an unknown name in supersedes is pointed out", async () => {
  const box = new Sandbox();
  const { call } = await connect(box);
  for (const summary of ["First part.", "Second part.", "First part."])
    await call("capture", { session_summary: summary, session_id: "s1", fleeting_only: true });
  expect(box.lines().map((line) => line.split(" — ").at(-1))).toEqual(["First part.", "Second part."]);
  expect((await call("store", { ...LRU, supersedes: "no-such-note" })).warning).toMatch(
    /No note is called "no-such-note"/,
  );
});
