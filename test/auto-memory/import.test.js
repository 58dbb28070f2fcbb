import { mkdirSync, rmSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { readMemories } from "../../src/auto-memory/read-memories.js";
import { parseFrontmatter } from "../../src/vault/frontmatter.js";
import { RecallSandbox, WEBHOOK, WEBHOOK_PROMPT } from "../support/recall.js";
import { filesUnder } from "../support/sandbox.js";

// @module-tag slow

const PNPM = "Install packages with pnpm";
const fact = (description, body, type = "project") =>
  `---\nname: ${description.split(" ")[0].toLowerCase()}\ndescription: ${description}\nmetadata:\n  type: ${type}\n---\n\n${body}\n`;
const filedAt = (box, folder) => join(box.claudeFolder, "projects", folder.replace(/[^A-Za-z0-9]/g, "-"));

function remember(box, files, folder = join(filedAt(box, box.project), "memory")) {
  for (const [name, text] of Object.entries(files)) {
    const path = join(folder, name);
    box.write(path, text);
    utimesSync(path, new Date(Date.now() - 5000), new Date(Date.now() - 5000));
  }
  return folder;
}

const SHOP = {
  "MEMORY.md": "# Memory\n\n- [Packages](pnpm.md) — no npm here\n- [Refunds](hooks.md) — twice\n",
  "pnpm.md": fact(PNPM, "The lock file is pnpm's. See [[webhook]].", "feedback"),
  "hooks.md": fact(WEBHOOK.title, WEBHOOK.body),
};
async function installed(settings) {
  const box = new RecallSandbox(settings);
  await box.install();
  return box;
}

const notesOf = (box) => box.notes().map(({ text }) => parseFrontmatter(text).properties);
const importAll = (box, ...args) => box.json(["import", "--from", "auto-memory", ...args]);
const titles = (box) => notesOf(box).map((properties) => `${properties.project}: ${properties.title}`);

test("memories become notes of their project, once, and their files stay as they were", { tags: "quick" }, async () => {
  const box = await installed();
  const token = `ghp_${"a1B2c3D4e5".repeat(3)}x9Y8z7`;
  const folder = remember(box, {
    ...SHOP,
    "MEMORY.md":
      `\ufeff${SHOP["MEMORY.md"]}\n## Deploying\n\n\`\`\`sh\n# not a heading\nship --token ${token}\n\`\`\`\n`.replaceAll(
        "\n",
        "\r\n",
      ),
    "topics/debugging.md": "# Debugging the cart\n\nSet CART_TRACE to see each sum.\n",
  });
  const bytes = () => filesUnder(folder).map((path) => box.read(join(folder, path)));
  const before = bytes();

  expect(await importAll(box, "--dry-run")).toMatchObject({ memories: 4, new: 4, notes: 0 });
  expect(await importAll(box)).toMatchObject({ memories: 4, notes: 4 });
  expect(titles(box).sort()).toEqual(
    ["Debugging the cart", "Deploying", PNPM, WEBHOOK.title].map((title) => `shop-api: ${title}`),
  );
  const texts = box.notes().map(({ text }) => text);
  expect(texts.join()).not.toContain(token);
  expect(texts.find((text) => text.includes(PNPM))).toMatch(
    /type: decision[\s\S]*\[\[webhook-handlers-must-be-idempotent/,
  );
  expect(box.git(["status", "--porcelain", "notes"])).toBe("");
  expect(await importAll(box)).toMatchObject({ memories: 4, new: 0, notes: 0 });
  expect(bytes()).toEqual(before);
});

test("pointers in any form are no facts, and a title keeps its #", { tags: "quick" }, () => {
  const box = new RecallSandbox();
  const index = [
    "- **[Board](board.md)** — latency\n1. [Board](./board.md)\n-\u00a0[Topic](topic.md)",
    "## Topic files\n- See `topic.md` for flaky tests",
    "## Build\n- Run make proto\n- More is in topic.md",
  ];
  const folder = remember(box, {
    "MEMORY.md": index.join("\n\n"),
    "board.md": fact("The board of issue #42 is in Grafana", "It shows latency."),
    "topic.md": "# Debugging\n\n## Flaky `cart` test\nSet TZ.\n\n```sh\n# a comment\n```\n",
  });
  expect(readMemories(folder).memories.map(({ title, body }) => [title, body])).toEqual([
    ["Build", "- Run make proto\n- More is in topic.md"],
    ["The board of issue #42 is in Grafana", "It shows latency."],
    ["Debugging", "**Flaky `cart` test**\nSet TZ.\n\n```sh\n# a comment\n```"],
  ]);
});

test("a changed memory supersedes its note, and one that was trashed or forgotten stays away", async () => {
  const box = await installed();
  remember(box, { ...SHOP, "port.md": fact("Staging listens on port 8443 behind the proxy", "The proxy owns 443.") });
  await importAll(box);
  await box.json(["trash", "webhook-handlers-must-be-idempotent"]);
  await box.json(["forget", "staging-listens-on-port-8443-behind-the-proxy", "--yes"]);
  for (const [tool, notes] of [
    ["yarn", 1],
    ["yarn", 0],
    ["pnpm", 1],
  ]) {
    remember(box, { "pnpm.md": tool === "pnpm" ? SHOP["pnpm.md"] : fact("Install packages with yarn", "We moved.") });
    expect(await importAll(box)).toMatchObject({ notes });
    const current = notesOf(box).filter((properties) => !properties["superseded-by"]);
    expect(current.map((properties) => properties.title)).toEqual([`Install packages with ${tool}`]);
  }
});

test("what was forgotten stays away when Claude Code writes its file again", async () => {
  const box = await installed();
  const files = {
    "MEMORY.md": "## Staging access\n\nThe staging door code is on Dana's desk.\n",
    "port.md": fact("Staging listens on port 8443", "The proxy owns 443."),
  };
  const folder = remember(box, files);
  await importAll(box);
  for (const name of ["staging-access", "staging-listens-on-port-8443"]) await box.json(["forget", name, "--yes"]);
  box.write(join(folder, "port.md"), files["port.md"]);
  box.write(join(folder, "MEMORY.md"), `${files["MEMORY.md"]}\n## Releasing\n\nTag first, then publish.\n`);
  await importAll(box);
  expect(titles(box)).toEqual(["shop-api: Releasing"]);

  await box.json(["forget", "--project", "shop-api", "--yes"]);
  box.write(join(folder, "MEMORY.md"), "## Releasing\n\nTag first, then publish.\n\n- [Packages](pnpm.md)\n");
  box.write(join(folder, "pnpm.md"), SHOP["pnpm.md"]);
  await importAll(box);
  expect(titles(box)).toEqual([`shop-api: ${PNPM}`]);
});

test("a folder's project is found without its transcripts, and is never guessed", async () => {
  const box = await installed({ exclude: ["~/secret"] });
  const [gone, twin, secret] = ["old/gone.app", "a-b", "secret"].map((name) => join(box.home, name));
  for (const folder of [twin, join(box.home, "a/b"), secret]) mkdirSync(folder, { recursive: true });
  for (const folder of [gone, twin, secret, join(box.home, "lost")])
    remember(
      box,
      { "one.md": fact(`About ${folder.slice(box.home.length + 1)}`, "A fact.") },
      join(filedAt(box, folder), "memory"),
    );
  box.write(join(filedAt(box, gone), "s.jsonl"), `{"type":"mode"}\n${JSON.stringify({ cwd: join(gone, "src") })}\n`);

  const { stderr } = await box.run(["import", "--from", "auto-memory"]);
  expect(titles(box)).toEqual([expect.stringMatching(/^gone.app: About old/)]);
  expect(stderr).toMatch(/could belong to .*a.b or .*a.b/);
  expect(stderr).toMatch(/lost\/memory belongs to a folder that is no longer there/);
  expect(stderr).not.toContain("secret");

  box.write(join(box.home, ".claude.json"), JSON.stringify({ projects: { [twin]: {} } }));
  expect(await importAll(box, "--project", "shop-api")).toMatchObject({ notes: 0 });
  expect(await importAll(box, "--project", twin)).toMatchObject({ paths: ["notes/about-a-b.md"] });
});

test("a session is not given what its own auto memory gives it", async () => {
  const box = await installed();
  const folder = remember(box, {
    ...SHOP,
    "MEMORY.md": `${SHOP["MEMORY.md"]}- [Style](none.md) — always squash feature branches; keep commits small\n`,
  });
  await importAll(box);
  box.note("squash", { title: "Squash feature branches", project: "shop-api", always: true });
  box.note("tags", { title: "Tag each release", project: "shop-api", always: true });
  box.write("memory.md", "- Keep commits small.\n- Answer in French.\n");
  await box.index();
  const given = async (session_id) =>
    (await box.onStart("startup", { session_id })) + (await box.onPrompt(WEBHOOK_PROMPT, { session_id }));
  const repeated = [PNPM, WEBHOOK.title, "Squash feature branches", "Keep commits small"];
  const expectAll = (text) => expect(repeated.filter((title) => text.includes(title))).toEqual(repeated);

  const text = await given("one");
  expect(text).toMatch(/Answer in French[\s\S]*Tag each release/);
  expect(repeated.filter((title) => text.includes(title))).toEqual([]);

  const settings = box.write(join(box.project, ".claude/settings.local.json"), '{"autoMemoryEnabled": false}');
  expectAll(await given("switched-off"));
  rmSync(settings);
  rmSync(folder, { recursive: true });
  expectAll(await given("another-machine"));
});

test("a folder that all projects share gives general notes, unless some project is excluded", async () => {
  const box = await installed({ exclude: ["~/secret"] });
  remember(box, { "pnpm.md": SHOP["pnpm.md"] }, join(box.home, "memories"));
  const settings = join(box.claudeFolder, "settings.json");
  box.write(settings, JSON.stringify({ ...JSON.parse(box.read(settings)), autoMemoryDirectory: "~/memories" }));
  expect((await box.run(["import", "--from", "auto-memory"])).stderr).toContain("shared by all projects");
  expect(titles(box)).toEqual([]);
  box.configure({ exclude: [] });
  await importAll(box);
  expect(titles(box)).toEqual([`undefined: ${PNPM}`]);
});

test("private text, what was written in a pause and an excluded folder's share stay out", async () => {
  const box = await installed();
  await box.json(["pause"]);
  const folder = remember(box, {
    "MEMORY.md": "# Tools\n\nUse pnpm.\n<private>\n## Pay\nNinety a year.\n</private>\n",
  });
  box.write(join(folder, "paused.md"), fact("Said in a pause", "Ninety a year."));
  await box.json(["resume"]);

  const inner = join(box.project, "payroll");
  mkdirSync(inner);
  box.write(join(box.home, ".claude.json"), JSON.stringify({ projects: { [box.project]: {}, [inner]: {} } }));
  box.configure({ exclude: [inner] });
  expect((await box.run(["import", "--from", "auto-memory"])).stderr).toContain("is shared by an excluded folder");
  expect(titles(box)).toEqual([]);

  box.configure({ exclude: [] });
  await importAll(box);
  expect(titles(box)).toEqual(["shop-api: Tools"]);
  expect(box.git(["log", "-p"])).not.toContain("Ninety");
});
