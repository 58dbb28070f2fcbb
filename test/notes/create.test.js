import { expect, test } from "vitest";
import { NotesFolder } from "../support/notes-folder.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";

// @module-tag slow

test("new writes a redacted note to the vault and commits it, and an agent's is tagged for review", {
  tags: "quick",
}, async () => {
  const box = new Sandbox();
  const input = "## Why\n\nSee [[later]]. DB_PASSWORD=hunter2hunter2";

  const { stderr } = await box.run(["new", "Deploy: on Tuesdays?", "--tag", "Release,ops", "--stdin"], { input });
  await box.json(["new", "By an agent"], { env: { CLAUDECODE: "1" } });

  expect(box.notes()[1]).toMatchObject({
    path: "notes/deploy-on-tuesdays.md",
    title: "Deploy: on Tuesdays?",
    tags: ["release", "ops"],
    source: "manual",
  });
  expect(box.notes()[1].text).toMatch(/---\n\n## Why\n\nSee \[\[later\]\]\. DB_PASSWORD=\[REDACTED\]\n$/);
  expect(stderr).toContain("A secret");
  expect(await box.json(["ls", "--tag", "agent"])).toMatchObject([{ title: "By an agent" }]);
  expect(box.git(["log", "-1", "--format=%s"])).toBe("Add note: By an agent");
  expect(box.git(["status", "--porcelain"])).toBe("");
});

test("a title is a duplicate whatever its case, spacing and Unicode form", async () => {
  const box = new NotesFolder({ "sub/x.md": "# Café rules\n" });

  expect(await box.refusal(["new", " CAFE\u0301   rules"])).toContain("sub/x.md has that title already");
  expect((await box.json(["new", "Café rules", "--duplicate"])).path).toBe("café-rules.md");
  expect((await box.json(["new", "Café rules", "--duplicate", "--folder", box.resolve("sub")])).path).toBe(
    "sub/café-rules-2.md",
  );
});

test("of several that race for one title, one wins", async () => {
  const box = new NotesFolder();
  const results = await Promise.all(Array.from({ length: 5 }, () => box.run(["new", "Same"])));

  expect(results.map(({ code }) => code).sort()).toEqual([0, 1, 1, 1, 1]);
  expect(filesUnder(box.vault)).toEqual(["same.md"]);
});

test("frontmatter on standard input is completed, not doubled", async () => {
  const box = new NotesFolder();
  const input = "---\n# mine\ntags:\n  - a\ncreated: 25.03.2024\n---\nBody\n";

  await box.json(["new", "Piped", "--tag", "b", "--stdin"], { input });

  expect(box.read("piped.md")).toBe(
    "---\n# mine\ntags: [a, b]\ncreated: 25.03.2024\ntitle: Piped\nsource: manual\n---\nBody\n",
  );
});

test.each([
  [["  "], "", "title is empty"],
  [["T", "--folder", "../out"], "", "leads out of the vault"],
  [["T", "--folder", ".hidden"], "", "hidden"],
  [["T", "--stdin"], "---\ntitle: a: b\n---\n", "not valid YAML"],
  [["T", "--stdin"], "PNG\0\0\0x", "not text"],
])("new %j is refused, and writes nothing", async (args, input, cause) => {
  const box = new NotesFolder();
  expect(await box.refusal(["new", ...args], { input })).toContain(cause);
  expect(box.contents()).toEqual({});
});

test("a repository named with --dir is not committed to", async () => {
  const box = new NotesFolder();
  box.git(["init"]);
  await box.json(["new", "Mine"]);
  expect(box.git(["status", "--porcelain"])).toBe("?? mine.md");
});

test("open work replaces that of its own branch only, and an empty list closes it", async () => {
  const box = new Sandbox();
  const cwd = box.repository("shop-api");
  const save = (...titles) =>
    box.json(["save", "--open-work"], {
      cwd,
      input: JSON.stringify({ notes: titles.map((title) => ({ title, body: `Next: ${title}.` })) }),
    });
  const open = () => box.notes().map(({ title, branch, project, type }) => [type, project, branch, title].join(" "));

  await save("first");
  await save("second");
  box.git(["switch", "-c", "fix/tax"], cwd);
  await save("tax");
  expect(open()).toEqual(["open-work shop-api fix/tax tax", "open-work shop-api main second"]);
  expect((await box.hook("session-start", { session_id: "s", cwd, source: "clear" })).stdout).toContain("Next: tax.");

  await save();
  expect(open()).toEqual(["open-work shop-api main second"]);
  expect(box.git(["status", "--porcelain"])).toBe("");
});
