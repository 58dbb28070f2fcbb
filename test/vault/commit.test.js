import { existsSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesUnder, Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession } from "../support/transcript.js";

// @module-tag slow

const NOTE = "notes/sum-cart-totals-in-integer-cents.md";

async function installed(env) {
  const box = new Sandbox();
  Object.assign(box.env, env?.(box));
  scriptClaude(box, { notes: [cartDraft()] });
  await box.install();
  return box;
}

const lastCommit = (box) => box.git(["show", "--name-only", "--format=", "HEAD"]).split("\n");

test("commits only what it wrote, and leaves the user's staged, unstaged and untracked files as they are", {
  tags: "quick",
}, async () => {
  const box = await installed();
  box.git(["rm", "-q", "--cached", ".gitignore"]);
  rmSync(join(box.vault, ".gitignore"));
  box.write("Home.md", "staged");
  box.git(["add", "Home.md"]);
  box.write("Home.md", "staged, then edited");
  box.write("notes/draft.md", "draft");
  box.write(".env", "A=1");
  const before = [box.git(["status", "--porcelain"]), box.git(["diff", "--cached"]), box.git(["diff"])];

  await box.endSession(cartSession(), {
    env: { GIT_DIR: join(box.repository("other"), ".git"), GIT_INDEX_FILE: "/nowhere", EDITOR: "vi" },
  });

  expect(lastCommit(box)).toEqual([expect.stringMatching(/^fleeting\//), NOTE, "projects/shop-api.md"]);
  expect([box.git(["status", "--porcelain"]), box.git(["diff", "--cached"]), box.git(["diff"])]).toEqual(before);
  expect(box.git(["log", "-1", "--format=%an"])).toBe("Memento");
});

test("commits as the user where git knows them, without asking to sign", async () => {
  const box = await installed();
  box.write(
    join(box.home, ".gitconfig"),
    "[user]\nname = Owner\nemail = owner@example.invalid\n[commit]\ngpgsign = true\n",
  );
  await box.capture(cartSession());
  expect(box.git(["log", "-1", "--format=%an %s"])).toMatch(/^Owner Add 1 note/);
});

function conflict(box, command) {
  box.git(["checkout", "-b", "side"]);
  for (const branch of ["side", "main"]) {
    box.git(["checkout", branch]);
    box.write("Home.md", branch);
    box.git(["commit", "-am", branch]);
  }
  expect(() => box.git([command, "side"])).toThrow();
  return () => box.git([command, "--abort"]);
}

const blockWith = (path, content) => (box) => {
  const file = box.write(path, content, { mode: 0o755 });
  return () => rmSync(file);
};

test.each([
  ["a merge", /merge is in progress/, (box) => conflict(box, "merge")],
  ["a rebase", /rebase is in progress/, (box) => conflict(box, "rebase")],
  ["a held index.lock", /index.lock is held/, blockWith(".git/index.lock", "")],
  ["a commit hook that fails silently", /git commit failed/, blockWith(".git/hooks/pre-commit", "#!/bin/sh\nexit 1\n")],
])("during %s the notes are written, and committed later", async (_what, cause, obstruct) => {
  const box = await installed();
  const clear = obstruct(box);
  const before = [box.git(["rev-parse", "HEAD"]), box.git(["diff", "--cached", "--name-only"])];

  await box.endSession(cartSession());

  expect(box.notes()).toHaveLength(1);
  expect([box.git(["rev-parse", "HEAD"]), box.git(["diff", "--cached", "--name-only"])]).toEqual(before);
  expect(await box.json(["status"])).toMatchObject({ uncommitted: 3, commit_problem: expect.stringMatching(cause) });
  clear();
  await box.json(["work"]);
  expect(lastCommit(box)).toContain(NOTE);
  expect(box.git(["status", "--porcelain"])).toBe("");
});

test("a vault inside a larger repository is committed there", async () => {
  const box = await installed((sandbox) => ({ MEMENTO_VAULT_PATH: join(sandbox.repository("wiki"), "my notes") }));
  const wiki = join(box.home, "wiki");
  box.vault = join(wiki, "my notes");
  box.write(join(wiki, "todo.txt"), "staged");
  box.git(["add", "todo.txt"], wiki);

  await box.endSession(cartSession());

  expect(existsSync(join(box.vault, ".git"))).toBe(false);
  expect(lastCommit(box)).toContain(`my notes/${NOTE}`);
  expect(box.git(["status", "--porcelain"], wiki)).toBe("A  todo.txt");
});

test("a folder that the user ignores does not hold up the rest", async () => {
  const box = await installed();
  box.write(".git/info/exclude", "fleeting/\n");
  await box.capture(cartSession());
  expect(lastCommit(box)).toEqual([NOTE, "projects/shop-api.md"]);
});

test("nothing is committed with auto_commit off, or in a folder that is no Memento vault", async () => {
  const box = await installed();
  const other = box.repository("other");
  await box.capture(cartSession(), "--dir", other);
  box.configure({ auto_commit: false });
  await box.capture(cartSession());

  for (const folder of [other, box.vault]) {
    expect(existsSync(join(folder, NOTE))).toBe(true);
    expect(box.git(["rev-list", "--count", "HEAD"], folder)).toBe("1");
  }
});

test.each(["notes", "fleeting", "projects"])(
  "a symlink at %s does not lead a write out of the vault",
  async (folder) => {
    const box = await installed();
    const outside = join(box.home, "outside");
    mkdirSync(outside);
    rmSync(join(box.vault, folder), { recursive: true });
    symlinkSync(outside, join(box.vault, folder));

    await box.endSession(cartSession());

    expect(filesUnder(outside)).toEqual([]);
    expect(await box.json(["status"])).toMatchObject({
      queue: { pending: 1 },
      failures: [{ cause: expect.stringContaining("leads out of the vault") }],
    });
  },
);
