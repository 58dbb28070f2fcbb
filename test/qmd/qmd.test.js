import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { stringify } from "yaml";
import { connect } from "../support/mcp-client.js";
import { CART, CART_PROMPT, RecallSandbox } from "../support/recall.js";
import { isAlive, MEMENTO, REPOSITORY, until } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { GITHUB_TOKEN, SECRET_TRACE } from "../support/secrets.js";
import { cartDraft, cartSession } from "../support/transcript.js";

// @module-tag slow

const FIELDS = "id path title folder tags links backlinks created modified preview score".split(" ");
const answering = (...files) => `console.log(${JSON.stringify(JSON.stringify(files.map((file) => ({ file }))))})`;

/** A vault with a scripted `qmd`, for the faults that the real one cannot be made to show. */
class QmdSandbox extends RecallSandbox {
  constructor(settings = { qmd_collection: "memento", extra_qmd_collections: ["docs"] }) {
    super(settings);
    this.docs = join(this.home, "docs");
    this.log = join(this.root, "qmd-calls.jsonl");
    this.note("cart", CART);
    this.write(join(this.docs, "ops/pager.md"), `---\ntags: [ops]\n---\n# Pager\n\nSign in with ${GITHUB_TOKEN}.\n`);
    this.collections({ memento: { path: this.vault }, docs: { path: this.docs } });
    this.script(answering("qmd://docs/ops/pager.md"));
  }

  collections(collections) {
    this.write(join(this.home, ".config/qmd/index.yml"), stringify({ collections }));
  }

  script(body) {
    const call = "JSON.stringify({ args: process.argv.slice(2), pid: process.pid })";
    const record = `require("node:fs").appendFileSync(${JSON.stringify(this.log)}, ${call} + "\\n");`;
    this.write(join(this.bin, "qmd"), `#!${process.execPath}\n${record}\n${body}\n`, { mode: 0o755 });
  }

  calls() {
    return existsSync(this.log)
      ? this.read(this.log)
          .trim()
          .split("\n")
          .map((line) => JSON.parse(line))
      : [];
  }

  async verdicts(...args) {
    const { stdout } = await this.run(["doctor", "--json", ...args]);
    return JSON.parse(stdout).checks.filter(({ name }) => name === "qmd");
  }
}

test("without the settings, QMD is neither started nor loaded", async () => {
  const box = new QmdSandbox({});
  const spy = box.write(
    join(box.root, "spy.cjs"),
    "process.on('exit', () => console.error(Object.keys(require.cache)))",
  );
  const loaded = async () => (await box.exec(process.execPath, ["-r", spy, MEMENTO, "search", "cart"])).stderr;
  const bundle = join(REPOSITORY, "dist/qmd-results.cjs");

  expect(await loaded()).not.toContain(bundle);
  await box.json(["work"]);
  expect(await box.verdicts()).toEqual([]);
  expect(box.calls()).toEqual([]);

  box.configure({ extra_qmd_collections: "docs" });
  expect(await loaded()).toContain(bundle);
});

test("recall, the prompt hook and another folder's search never ask QMD", async () => {
  const box = new QmdSandbox();
  await box.index();
  expect((await box.recall(CART_PROMPT)).text).toContain(CART.title);
  expect(await box.onPrompt(CART_PROMPT)).toContain(CART.title);
  expect(await box.search("pager", "--dir", box.docs)).toEqual(["ops/pager"]);
  expect(box.calls()).toEqual([]);
});

test("QMD's results are whole rows, redacted, filtered and listed once", { tags: "quick" }, async () => {
  const box = new QmdSandbox({ qmd_collection: "memento", extra_qmd_collections: ["docs", "home", "unknown"] });
  box.collections({ memento: { path: box.vault }, docs: { path: box.docs }, home: { path: box.home } });
  box.note("old", { title: "Moor by hand" });
  box.note("new", { title: "Moor by winch", supersedes: "[[old]]" });
  box.write(join(box.home, "outside.md"), "Not in the collection.");
  const hits = "docs/gone.md docs/../outside.md memento/notes/old.md docs/ops/pager.md home/docs/ops/pager.md";
  const inVault = "memento/notes/cart.md home/memento/notes/cart.md memento/notes/new.md";
  box.script(answering(...`${hits} ${inVault}`.split(" ").map((path) => `qmd://${path}`)));

  const rows = await box.json(["search", "cart"]);

  expect(rows.map(({ id, qmd, vault }) => [id, qmd, vault])).toEqual([
    ["notes/cart", undefined, undefined],
    ["ops/pager", "docs", box.docs],
    ["notes/new", "memento", undefined],
  ]);
  for (const row of rows) expect(Object.keys(row)).toEqual(expect.arrayContaining(FIELDS));
  expect(rows[1].preview).toBe("Sign in with [REDACTED].");
  expect(box.calls()[0].args.join(" ")).not.toContain("unknown");
  expect(await box.search("cart", "--limit", "2")).toEqual(["notes/cart", "ops/pager"]);
  expect(await box.search("cart", "--tag", "ops", "--folder", "ops", "--since", "1d")).toEqual(["ops/pager"]);
  expect(await box.search("cart", "--folder", "notes")).toEqual(["notes/cart", "notes/new"]);

  box.configure({ extra_vaults: [box.docs] });
  expect((await box.search("pager")).filter((id) => id === "ops/pager")).toHaveLength(1);
});

test("the MCP tool adds them too", async () => {
  const box = new QmdSandbox();
  const { call } = await connect(box);
  expect(await call("search", { query: "cart" })).toMatchObject([
    { path: "notes/cart.md" },
    { path: `${box.docs}/ops/pager.md`, vault: box.docs },
  ]);
});

test("a query reaches QMD as one argument of plain words", async () => {
  const box = new QmdSandbox();
  const queries = ['--index=other "$(date)"; -c\0x', "--", "word ".repeat(50_000)];
  const input = queries.map((query) => JSON.stringify({ query })).join("\n");
  expect(await box.run(["search", "--batch"], { input })).toMatchObject({ code: 0, stderr: "" });
  const [first, long, ...others] = box.calls().map(({ args }) => args.slice(args.indexOf("--") + 1));
  expect(first).toEqual(["index=other $(date) ; c x"]);
  expect(long).toEqual(["word ".repeat(400).trim()]);
  expect(others).toEqual([]);
});

test.each([
  ["fails", `console.error("no index for ${GITHUB_TOKEN}"); process.exit(3)`, "QMD failed: no index", 60],
  ["prints rubbish", 'console.log("Hello")', "not a JSON list", 60],
  ["hangs", "setInterval(() => {}, 1000)", "did not finish in 1 s", 1],
])("when QMD %s, search answers and warns once, and doctor says why", async (_, script, cause, seconds) => {
  const box = new QmdSandbox({ extra_qmd_collections: ["docs"], qmd_timeout_seconds: seconds });
  box.script(script);

  const { code, stdout, stderr } = await box.run(["search", "--batch"], { input: '{"query":"cart"}\n'.repeat(2) });

  expect(code).toBe(0);
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line)[0].id),
  ).toEqual(["notes/cart", "notes/cart"]);
  expect(stderr.trim().split("\n")).toEqual([expect.stringContaining(cause)]);
  expect(stderr).not.toMatch(SECRET_TRACE);
  expect(await box.verdicts()).toMatchObject([{ level: "problem", detail: expect.stringContaining(cause) }]);
  await until(() => !box.calls().some(({ pid }) => isAlive(pid)));
});

test("doctor names a missing program, a missing collection and one of another folder", async () => {
  const box = new QmdSandbox();
  box.collections({ memento: { path: box.vault } });
  expect(await box.verdicts()).toMatchObject([{ level: "problem", detail: 'QMD has no collection "docs".' }]);
  box.collections({});
  expect((await box.verdicts())[0].mend).toContain(`qmd collection add '${box.vault}' --name memento`);
  box.collections({ memento: { path: box.docs } });
  expect((await box.verdicts())[0].detail).toContain("not of the vault");

  rmSync(join(box.bin, "qmd"));
  expect(await box.verdicts()).toMatchObject([{ level: "note", detail: expect.stringContaining("no `qmd`") }]);
  expect(await box.run(["search", "cart"])).toMatchObject({ code: 0, stderr: "" });
});

test("`qmd update` runs only after a change, and only where it can touch nothing else", async () => {
  const box = new QmdSandbox({ qmd_collection: "memento" });
  const updatesAfterWork = async () => {
    await box.json(["work"]);
    return box.calls().filter(({ args }) => args[0] === "update").length;
  };
  expect(await updatesAfterWork()).toBe(0);
  expect((await box.verdicts())[0].detail).toContain("cannot be updated on its own");
  box.collections({ memento: { path: box.vault, update: "git pull" } });
  expect(await updatesAfterWork()).toBe(0);
  box.collections({ memento: { path: box.vault } });
  expect(await updatesAfterWork()).toBe(1);
  expect(await updatesAfterWork()).toBe(1);
  box.note("more", { title: "More" });
  expect(await updatesAfterWork()).toBe(2);
});

test("a failed update leaves the capture whole, and doctor reports it until one succeeds", async () => {
  const box = new QmdSandbox({ qmd_collection: "memento" });
  rmSync(box.vault, { recursive: true });
  box.collections({ memento: { path: box.vault } });
  box.script('if (process.argv[2] === "update") throw new Error("database is locked"); console.log("[]")');
  scriptClaude(box, { notes: [cartDraft()] });

  expect((await box.capture(cartSession())).notes).toHaveLength(1);

  expect((await box.json(["status"])).queue).toMatchObject({ pending: 0, failed: 0 });
  expect(await box.verdicts()).toMatchObject([{ level: "problem", detail: expect.stringContaining("is locked") }]);
  box.script(answering());
  expect(await box.verdicts("--fix")).toMatchObject([{ level: "ok", fixed: true }]);
});

test("a hung update is ended, and the session is captured", async () => {
  const box = new QmdSandbox({ qmd_collection: "memento", qmd_timeout_seconds: 1 });
  box.collections({ memento: { path: box.vault } });
  box.script("setInterval(() => {}, 1000)");
  scriptClaude(box, { notes: [cartDraft()] });

  await box.endSession(cartSession());

  expect(box.notes().map(({ title }) => title)).toContain(cartDraft().title);
  expect(box.read(join(box.state, "logs/capture.jsonl"))).toContain("QMD did not finish in 12 s");
  await until(() => !box.calls().some(({ pid }) => isAlive(pid)));
});
