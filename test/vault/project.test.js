import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { openTranscript } from "../../src/coding-agents/transcript/read.js";
import { loadContext } from "../../src/config/context.js";
import { normaliseRemote } from "../../src/core/repository.js";
import { summarise } from "../../src/triage/session.js";
import { logSession } from "../../src/triage/session-line.js";
import { Sandbox } from "../support/sandbox.js";
import { Transcript } from "../support/transcript.js";

// @module-tag slow

/** Logs a session in each folder in turn, and gives their projects' names. */
async function projectsOf(box, folders, branch) {
  mkdirSync(box.vault, { recursive: true });
  const context = await loadContext({ ...box.env, PATH: "" });
  const names = [];
  for (const cwd of folders) {
    const session = summarise(openTranscript(box.store(new Transcript({ cwd, branch }).user("Hello"))));
    names.push((await logSession(context, session)).name);
  }
  return names;
}

test.each([
  "git@github.com:Acme/Shop.git",
  "https://github.com/acme/shop",
  "https://user:p@ss/word@github.com/acme/shop.git/",
  "ssh://git@github.com:22/acme/shop.git",
  "https://github.com/acme/shop.git?token=x",
])("one remote: %s", { tags: "quick" }, (url) => {
  expect(normaliseRemote(url)).toBe("github.com/acme/shop");
});

test("worktrees, subfolders, symlinks and clones are one project, named after the repository", {
  tags: "quick",
}, async () => {
  const box = new Sandbox();
  const main = box.repository("work/checkout", "https://me:hunter2@example.com/acme/shop-api.git");
  const [worktree, link, local] = ["tree", "link", "local-clone"].map((name) => join(box.home, name));
  box.git(["worktree", "add", worktree], main);
  box.git(["clone", main, local], box.home);
  symlinkSync(main, link);
  const elsewhere = box.repository("other", "git@example.com:acme/shop-api");
  const folders = [main, join(main, "src/deep"), worktree, link, local, elsewhere, join(main, ".worktrees/gone")];

  expect(await projectsOf(box, folders)).toEqual(folders.map(() => "shop-api"));
  expect(box.read("projects/shop-api.md")).toMatch(
    /^---\ntitle: shop-api\ntype: project\nremote: example.com\/acme\/shop-api\ncheckout: "\w+"\n---\n/,
  );
});

test("unrelated folders of one name are apart, with a suffix only on the later ones, and no path in the vault", async () => {
  const box = new Sandbox();
  const folders = [
    box.repository("a/api", "git@example.com:acme/api"),
    box.repository("b/api", "git@example.com:umbrella/api"),
    box.repository("c/api"),
    box.repository("d/api"),
  ];

  const names = await projectsOf(box, [...folders, ...folders]);

  expect(names.slice(0, 3)).toEqual(["api", "api-umbrella", expect.stringMatching(/^api-[0-9a-f]{6}$/)]);
  expect(new Set(names).size).toBe(4);
  expect(names.slice(4)).toEqual(names.slice(0, 4));
  expect(box.read(`projects/${names[2]}.md`)).not.toContain(box.home);
});

test("a repository that gains a remote stays its project", async () => {
  const box = new Sandbox();
  const folder = box.repository("api");
  await projectsOf(box, [folder]);
  box.git(["remote", "add", "origin", "git@example.com:acme/api"], folder);
  expect(await projectsOf(box, [folder, box.repository("clone", "https://example.com/acme/api")])).toEqual([
    "api",
    "api",
  ]);
});

test("so does one whose remote moves, or whose folder is gone", async () => {
  const box = new Sandbox();
  const folder = box.repository("api", "git@example.com:me/api");
  await projectsOf(box, [folder]);
  box.git(["remote", "set-url", "origin", "git@example.com:acme/api"], folder);
  const moved = await projectsOf(box, [folder]);
  rmSync(folder, { recursive: true });
  expect([...moved, ...(await projectsOf(box, [folder]))]).toEqual(["api", "api"]);
});

test("a repository of dotfiles does not swallow the folders in HOME", async () => {
  const box = new Sandbox();
  box.repository(".", "git@example.com:me/dotfiles");
  expect(await projectsOf(box, [join(box.home, "scratch"), box.home])).toEqual(["scratch", "dotfiles"]);
});

test("project_rules name the project and file sessions under their ticket", async () => {
  const box = new Sandbox({
    project_rules: [{ path_contains: "/clients/acme", slug: "acme", ticket_pattern: "(ACME-\\d+)" }],
  });
  expect(await projectsOf(box, ["/srv/clients/acme/web", "/srv/clients/acme/api"], "fix/acme-12-cart")).toEqual([
    "acme",
    "acme",
  ]);
  expect(box.read("projects/acme.md")).toMatch(/\n## ACME-12\n\n- .*\n- .*\n$/);
});
