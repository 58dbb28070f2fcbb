import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Machine } from "../support/machines.js";
import { connect } from "../support/mcp-client.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartSession, ROOT_CAUSE } from "../support/transcript.js";

// @module-tag slow

const AGENT = { env: { CLAUDECODE: "1" } };
const DIARY = "# Cart worries\n\nThe cart keeps me awake, which is a secret. See [[deploys-need-a-tag]].\n";
const OWN = "notes/deploys-need-a-tag.md";

function withDiaries(files = {}) {
  const box = new Machine();
  const all = { ".obsidian/app.json": "{}", "Journal/monday.md": DIARY, "notes/diary.md": DIARY, ...files };
  for (const [path, text] of Object.entries(all)) box.write(path, text);
  return box;
}

const saveOwn = (box) => box.save("Deploys need a tag", "Tag the commit first.", { args: ["--global"] });
const history = (box, remote) => box.git(["log", "--all", "--patch"], remote);

async function openNotes(box) {
  const paths = (await box.json(["ls"], AGENT)).map(({ path }) => path);
  return paths.filter((path) => /^(?:notes|Journal|fleeting)\//.test(path)).sort();
}

test("notes stay held back, and Memento's own stay open, whichever records are lost", { tags: "quick" }, async () => {
  const box = withDiaries();
  await box.install();
  await saveOwn(box);
  const remote = box.bare();

  rmSync(box.resolve(".memento-held.json"));
  box.write("..memento-held.json.icloud", "");
  expect(await openNotes(box)).toEqual([OWN]);

  rmSync(box.resolve("..memento-held.json.icloud"));
  rmSync(join(box.state, "vaults"), { recursive: true });
  expect(await openNotes(box)).toEqual([OWN]);

  box.edit(OWN, "first", "beforehand");
  await box.sync("--remote", remote);
  expect(history(box, remote)).toContain("beforehand");
  expect(history(box, remote)).not.toContain("a secret");
  expect(existsSync(box.resolve(".memento-held.json"))).toBe(true);
});

test("a machine that joins a vault which its user pushes with git holds the same notes back", async () => {
  const first = withDiaries();
  const remote = first.bare();
  for (const args of ["init", "add .", "commit -m Backup"]) first.git(args.split(" "));
  first.git(["push", remote, "main"]);
  await first.install();
  await saveOwn(first);
  await first.sync("--remote", remote);

  const [empty, used] = [new Machine(), new Machine()];
  used.write("Recipes/soup.md", "Leeks.\n");
  for (const box of [empty, used]) {
    await box.install("--from", remote);
    expect(await openNotes(box)).toEqual([OWN]);
  }

  await empty.save("Builds need a cache", "Keep it warm.", { args: ["--global"] });
  await empty.sync();
  await first.sync();
  expect(await openNotes(first)).toEqual(["notes/builds-need-a-cache.md", OWN]);
});

test("in a copy without dot files, each file that Memento wrote is open, and vouches for no other", async () => {
  const line = "- 10:00 `2b106eb1-90b7` [[shop]] — 2 exchanges — Fix the cart\n";
  const first = withDiaries({
    "notes/book.md": "---\ntitle: A book\ntype: book\nsource: manual\ndate: 2024-01-01T10:00\n---\nA secret.\n",
    "fleeting/2026-01-01.md": `# 2026-01-01\n\n## Sessions\n\n${line}`,
    "fleeting/2026-01-02.md": `# 2026-01-02\n\nA secret day.\n\n## Sessions\n\n${line}`,
  });
  await first.install();
  await saveOwn(first);
  const box = new Machine();
  cpSync(first.vault, box.vault, { recursive: true, filter: (path) => !/\/\.(?:git|memento)[^/]*$/.test(path) });

  await box.install();

  expect(await openNotes(box)).toEqual(["fleeting/2026-01-01.md", OWN]);
});

test("no agent reads, hears of or changes a held-back note, and the user still finds it", async () => {
  const box = withDiaries({ "memory.md": "- A secret.\n" });
  await box.install();
  await saveOwn(box);
  const { call, client } = await connect(box);
  const refusal = /held back from agents.*share_existing/;

  for (const tool of ["get", "why", "append"])
    for (const path of ["Journal/monday", "Cart worries", "memory.md"])
      expect((await call(tool, { path, text: "More." })).error).toMatch(refusal);
  const { content } = await client.callTool({ name: "memento_search", arguments: { query: "awake" } });
  expect(content.map(({ text }) => text)).toEqual(["[]", expect.stringMatching(refusal)]);
  expect((await call("get", { path: "mondy" })).error).not.toContain("monday");
  expect((await call("get", { path: OWN })).backlinks).toEqual([]);
  expect((await call("store", { title: "Sleep", body: "All is well.", supersedes: "monday" })).warning).toMatch(
    refusal,
  );

  expect(await box.run(["cat", "monday"], AGENT)).toMatchObject({ code: 1, stderr: expect.stringMatching(refusal) });
  for (const args of [["search", "cart tag"], ["ls"]]) {
    const { stdout, stderr } = await box.run([...args, "--json"], AGENT);
    expect(stdout).toContain(OWN);
    expect(stdout).not.toMatch(/monday|diary/);
    expect(stderr).toMatch(refusal);
  }
  expect(await box.json(["search", "awake"])).toHaveLength(2);

  const draft = { title: "Sum cart totals in integer cents", body: "Floats drift, so sum cents and divide once." };
  scriptClaude(box, { notes: [{ ...draft, evidence: [ROOT_CAUSE], supersedes: "monday" }] });
  expect((await box.capture(cartSession())).notes).toHaveLength(1);
  expect(box.read("Journal/monday.md")).toBe(DIARY);
});
