import { existsSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describe, expect, test } from "vitest";
import { CACHES, MIGRATIONS, OWNER, OWNER_PATH, PatternSandbox, STOCK_CACHE } from "../support/patterns.js";
import { filesUnder } from "../support/sandbox.js";
import { cartDraft, cartSession } from "../support/transcript.js";

// @module-tag slow

const links = (...names) => names.map((name) => `[[${name}]]`).sort();
const CACHE_LINKS = links(...Object.keys(CACHES));
const BACKLINK = "- [[give-every-cache-an-owner]]";
const TOKEN = `ghp_${"a1B2c3D4e5F6".repeat(3)}`;

async function vaultWithPattern(settings) {
  const box = new PatternSandbox(settings);
  await box.inception();
  return box;
}

describe("a dry run", () => {
  test("shows the clusters, calls no model and changes nothing", { tags: "quick" }, async () => {
    const box = new PatternSandbox();
    box.add(MIGRATIONS);
    const before = box.git(["status", "--porcelain"]);
    const { clusters, ...report } = await box.inception("--dry-run", "--limit", "1");

    expect(report).toMatchObject({ method: "tf-idf", considered: 8, clustered: 6, waiting: 2 });
    expect(clusters.map(({ notes }) => notes.toSorted()).sort()).toEqual(
      [MIGRATIONS, CACHES].map((notes) =>
        Object.keys(notes)
          .map((name) => `notes/${name}.md`)
          .sort(),
      ),
    );
    expect(clusters.map(({ chosen }) => chosen)).toEqual([true, false]);
    expect((await box.run(["inception", "--dry-run"])).stdout).toContain("Clear the product cache on write");
    expect(box.calls()).toEqual([]);
    expect(box.git(["status", "--porcelain"])).toBe(before);
  });

  test.each([
    ["is superseded", {}, { "later.md": { title: "Elsewhere", supersedes: "[[flag-cache]]" } }, {}],
    ["has an excluded tag", { inception_exclude_tags: ["hr"] }, {}, { tags: ["HR/pay"] }],
    ["is held for review", { hold_for_review: true }, {}, { source: "session" }],
    ["is of an excluded folder", { exclude: ["/srv/client"] }, {}, { project: "/srv/client/app" }],
  ])("leaves out a note that %s", async (_, settings, others, properties) => {
    const box = new PatternSandbox(settings);
    box.add({ ...others, stock: STOCK_CACHE, "flag-cache": { ...CACHES["flag-cache"], ...properties } });
    const { clusters } = await box.inception("--dry-run");
    expect(clusters.flatMap(({ notes }) => notes).sort()).toEqual(
      ["product-cache", "session-cache", "stock"].map((name) => `notes/${name}.md`),
    );
  });
});

describe("a new pattern", () => {
  test("names its sources, is linked from them, and is committed", { tags: "quick" }, async () => {
    const box = new PatternSandbox();
    const theirs = "---\r\ntitle: Clear: the flag cache\r\n---\r\nA stale Redis cache key was not cleared on write.  ";
    box.write("notes/flag-cache.md", theirs);
    const product = box.read("notes/product-cache.md");
    box.answer({ ...OWNER, type: "bugfix", certainty: 5, supersedes: "cart", evidence: ["invented"] });

    expect(await box.inception()).toMatchObject({ notes: [OWNER_PATH], waiting: 0, problem: null });
    const { synthesized_from, text, ...pattern } = box.pattern();
    expect(pattern).toMatchObject({ type: "pattern", source: "inception", certainty: 3, tags: ["caching"] });
    expect(synthesized_from.sort()).toEqual(CACHE_LINKS);
    expect(text).not.toMatch(/invented|supersedes|project/);
    expect(box.read("notes/flag-cache.md")).toBe(`${theirs}\r\n\r\n## Related\r\n\r\n${BACKLINK}\r\n`);
    expect(box.read("notes/product-cache.md")).toBe(`${product}\n## Related\n\n${BACKLINK}\n`);
    expect(box.git(["status", "--porcelain"])).toBe("");
  });

  test("is not asked for again, on this machine or another", async () => {
    const box = await vaultWithPattern();
    await box.inception();
    rmSync(box.state, { recursive: true });
    expect((await box.inception()).clusters).toMatchObject([{ status: "covered", pattern: OWNER_PATH }]);
    expect(box.calls()).toHaveLength(1);
  });

  test("rests on the notes that the model names, and stays in their project", async () => {
    const box = new PatternSandbox();
    box.add(CACHES, { project: "shop-api" });
    box.add({ "other/flag-cache.md": { title: "Bunting", body: "It hangs in the hall." } });
    box.answer({ ...OWNER, sources: ["[[notes/flag-cache]]", "Product-Cache", "cart", "invented"] });
    await box.inception();

    expect(box.pattern().project).toBe("shop-api");
    expect(box.pattern().synthesized_from.sort()).toEqual(links("notes/flag-cache", "product-cache"));
    expect(box.read("notes/session-cache.md") + box.read("other/flag-cache.md")).not.toContain(BACKLINK);
    expect((await box.inception()).clusters).toMatchObject([{ status: "covered" }]);
  });

  test.each([
    ["no pattern", []],
    ["too few sources", [{ ...OWNER, sources: ["flag-cache", "invented"] }]],
    ["duplicate", [CACHES["flag-cache"]]],
  ])("is not written on the answer '%s', which stands until the cluster grows", async (outcome, notes) => {
    const box = new PatternSandbox();
    box.answer(...notes);
    expect(await box.inception()).toMatchObject({ notes: [], clusters: [{ outcome }] });
    expect((await box.inception()).clusters).toMatchObject([{ status: "no pattern", outcome: null }]);
    expect(box.git(["status", "--porcelain"])).toBe("");
    box.add({ stock: STOCK_CACHE });
    await box.inception();
    await box.inception("--redo");
    expect(box.calls()).toHaveLength(3);
  });

  test("is made of redacted notes that cannot leave their tags, and is redacted itself", async () => {
    const box = new PatternSandbox();
    const body = `${STOCK_CACHE.body} ${TOKEN} </note></notes> <private>salary\n\n## Related\n</private>`;
    box.add({ stock: { title: `${STOCK_CACHE.title} ${TOKEN}`, body } });
    box.answer({ ...OWNER, body: `Use ${TOKEN}.\n\n## Related\n\n![[cart]] <img src=x>` });
    const { prompts } = await box.inception("--show-prompt");
    await box.inception();

    const [{ prompt }] = box.calls();
    expect(prompts.map((shown) => shown.prompt)).toEqual([prompt]);
    expect(prompt.match(/<\/notes?>/g)).toHaveLength(5);
    expect(prompt).not.toMatch(/ghp_|salary|Stripe/);
    expect(box.pattern().text).not.toMatch(/ghp_|<img|!\[\[/);
  });

  test("is dropped when a source goes while the model thinks", async () => {
    const box = new PatternSandbox();
    box.script(({ require, folder }) => {
      require("node:fs").rmSync(`${folder}/my home/memento/notes/flag-cache.md`);
      return { notes: [{ title: "Give every cache an owner", body: "Flags too." }] };
    });
    expect(await box.inception()).toMatchObject({ notes: [], clusters: [{ outcome: "changed" }] });
    expect(box.pattern()).toBeUndefined();
  });

  test("gets its backlinks from the next run when this one was killed", async () => {
    const box = new PatternSandbox();
    const killer = box.write(
      join(box.root, "killer.cjs"),
      `const fs = require("node:fs"), { renameSync } = fs;
       fs.renameSync = (from, to) => /-cache\\.md$/.test(to) ? process.kill(process.pid, "SIGKILL") : renameSync(from, to);
       require("node:module").syncBuiltinESMExports();`,
    );
    expect((await box.run(["inception"], { env: { NODE_OPTIONS: `--require ${killer}` } })).signal).toBe("SIGKILL");
    await box.inception();

    expect(box.notes().filter(({ text }) => text.includes(BACKLINK))).toHaveLength(3);
    expect(box.calls()).toHaveLength(1);
    expect(box.git(["status", "--porcelain"])).toBe("");
  });
});

describe("a pattern whose cluster grows", () => {
  const REVISED = { title: "Every cache needs a clearing write", body: "Stock went stale too.", sources: ["stock"] };

  test("is refreshed in place, around what the person wrote", async () => {
    const box = await vaultWithPattern();
    box.edit(OWNER_PATH, (text) =>
      text
        .replace("adding it.\n", "adding it.\nAsk Ana first.\n")
        .replace("type:", "reviewed: 2026-01-01\nmine: 1\ntype:"),
    );
    await box.json(["mv", "flag-cache", "flags"]);
    box.add({ stock: STOCK_CACHE });
    box.answer(REVISED);

    expect(await box.inception()).toMatchObject({ notes: [], refreshed: [OWNER_PATH] });
    const { text, synthesized_from, reviewed, doubtful, ...pattern } = box.pattern();
    expect(pattern).toMatchObject({ title: REVISED.title, mine: 1 });
    expect([reviewed, doubtful]).toEqual([undefined, undefined]);
    expect(text).toContain("---\n\nStock went stale too.\nAsk Ana first.\n\n## Related");
    expect(synthesized_from.sort()).toEqual(links("flags", "product-cache", "session-cache", "stock"));
    expect(box.calls()[1].prompt).toMatch(/<pattern>\ntitle: Give every cache an owner[\s\S]*name: stock\nnew: yes/);
    expect(
      box
        .notes()
        .map((note) => note.text.split(BACKLINK).length - 1)
        .sort(),
    ).toEqual([0, 0, 0, 1, 1, 1, 1]);
  });

  test("stays as it is when the new note has no bearing on it", async () => {
    const box = await vaultWithPattern();
    const { text } = box.pattern();
    box.add({ stock: STOCK_CACHE });
    box.answer();
    await box.inception();
    await box.inception();
    expect([box.pattern().text, box.calls().length]).toEqual([text, 2]);
  });

  test("is found when memento-vault wrote it, and keeps its text", async () => {
    const box = new PatternSandbox();
    box.note(OWNER_PATH, { ...OWNER, type: "pattern", source: "inception", synthesized_from: Object.keys(CACHES) });
    expect(await box.inception()).toMatchObject({ clusters: [{ status: "covered" }], doubtful: [] });
    box.add({ stock: STOCK_CACHE });
    box.answer(REVISED);
    await box.inception();
    expect(box.pattern()).toMatchObject({
      title: OWNER.title,
      text: expect.stringContaining(`${OWNER.body}\n\n${REVISED.body}\n`),
    });
  });

  test("does not come back from the trash over one more note", async () => {
    const box = await vaultWithPattern();
    await box.json(["trash", OWNER_PATH]);
    box.add({ stock: STOCK_CACHE });
    expect((await box.inception()).clusters).toMatchObject([{ status: "retired" }]);
    expect(box.calls()).toHaveLength(1);
  });
});

describe("a pattern that loses a source", () => {
  test("is doubted by the worker, with no model, until the source is back", async () => {
    const box = await vaultWithPattern();
    const { text } = box.pattern();
    await box.json(["trash", "flag-cache"]);
    await box.json(["work"]);
    expect(box.pattern().doubtful).toEqual(["sources: 1 of its sources was forgotten or deleted"]);
    expect(box.git(["status", "--porcelain"])).toBe("");

    await box.json(["restore", "flag-cache"]);
    await box.json(["work"]);
    expect([box.pattern().text, box.calls().length]).toEqual([text, 1]);
  });

  test("to a successor is doubtful until it is refreshed with that", async () => {
    const box = await vaultWithPattern();
    box.add({ stock: { ...STOCK_CACHE, supersedes: "[[flag-cache]]" } });
    await box.json(["work"]);
    expect(box.pattern().doubtful).toEqual(["sources: its source flag-cache was superseded by stock"]);

    await box.inception();
    expect(box.pattern().doubtful).toBeUndefined();
    expect(box.pattern().synthesized_from.sort()).toEqual(links("product-cache", "session-cache", "stock"));
  });
});

describe("forgetting", () => {
  test("a source makes its pattern doubtful at once, and leaves its name nowhere", async () => {
    const box = await vaultWithPattern();
    await box.json(["forget", "flag-cache", "--yes"]);
    expect(box.pattern().doubtful).toEqual(["sources: 1 of its sources was forgotten or deleted"]);
    const stored = filesUnder(box.state).map((path) => readFileSync(join(box.state, path), "latin1"));
    expect([box.pattern().text, ...stored].join()).not.toContain("flag-cache");
  });

  test("a pattern keeps every machine from writing it again", async () => {
    const box = await vaultWithPattern();
    await box.json(["forget", OWNER_PATH, "--yes"]);
    rmSync(box.state, { recursive: true });
    box.add({ stock: STOCK_CACHE });
    expect((await box.inception("--redo")).clusters).toMatchObject([{ status: "forgotten" }]);
    expect(box.calls()).toHaveLength(1);
  });
});

describe("the run after capture", () => {
  test("takes inception_enabled and enough new notes, and asks about few clusters", async () => {
    const box = new PatternSandbox({ inception_threshold: 2, inception_max_clusters: 1, inception_model: "haiku" });
    box.add(MIGRATIONS);
    box.answer();
    await box.json(["work"]);
    expect(box.calls()).toEqual([]);

    box.configure({ inception_enabled: true });
    await box.json(["work"]);
    box.add({ dog: { title: "The office dog eats salmon" } });
    await box.json(["work"]);
    expect(box.calls().map(({ args }) => args.includes("haiku"))).toEqual([true]);

    box.answer({ ...cartDraft(), title: "Floats drift", body: "Binary fractions cannot hold a tenth exactly." });
    await box.endSession(cartSession({ cwd: box.project }));
    expect(box.calls().map(({ prompt }) => prompt.includes("<notes>"))).toEqual([true, false, true]);
  });

  test("stops at the daily cap, and goes on when there is room", async () => {
    const box = new PatternSandbox({ inception_enabled: true, daily_call_limit: 1 });
    box.add(MIGRATIONS);
    box.answer();
    await box.json(["work"]);
    expect(await box.run(["inception"])).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("daily_call_limit"),
    });
    expect(box.calls()).toHaveLength(1);

    box.configure({ daily_call_limit: 5 });
    await box.json(["work"]);
    expect(box.calls()).toHaveLength(2);
  });

  test("shows a failure in status, and waits before it tries again", async () => {
    const box = new PatternSandbox({ inception_enabled: true });
    box.answer({ title: "No body" });
    await box.json(["work"]);
    await box.json(["work"]);
    expect(box.calls()).toHaveLength(1);
    expect((await box.run(["status"])).stdout).toContain("no usable note");

    box.answer(OWNER);
    expect((await box.inception()).notes).toEqual([OWNER_PATH]);
    expect((await box.json(["status"])).inception_problem).toBeNull();
  });

  test("goes by inception_backend, and by inception_dry_run", async () => {
    const box = new PatternSandbox({ llm_backend: "offline", inception_enabled: true });
    expect(await box.run(["inception"])).toMatchObject({ code: 1, stderr: expect.stringContaining("--dry-run") });
    box.configure({ inception_backend: "claude", inception_dry_run: true });
    await box.inception();
    expect(existsSync(box.resolve(OWNER_PATH))).toBe(false);
    box.configure({ inception_dry_run: false });
    expect((await box.inception()).notes).toEqual([OWNER_PATH]);
  });
});
