import { chmodSync, copyFileSync, lstatSync, mkdirSync, readdirSync, rmSync, statSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { expect, test } from "vitest";
import { parse } from "yaml";
import { launcherScript } from "../../src/setup/launcher.js";
import { filesUnder, findTool, MEMENTO, Sandbox } from "../support/sandbox.js";
import { cartSession } from "../support/transcript.js";

// @module-tag slow

const THEIRS = `{
\t"model":   "opus",
\t"permissions": { "allow": ["Bash(ls)"] },
\t"hooks": {
\t\t"SessionEnd": [ { "hooks": [{ "type": "command", "command": "other-tool" }] } ],
\t\t"PreCompact": []
\t}
}`;

const settingsPath = (box) => join(box.claudeFolder, "settings.json");
const commandsOf = (box, event) =>
  JSON.parse(box.read(settingsPath(box))).hooks[event].flatMap(({ hooks }) => hooks.map(({ command }) => command));
const outsideVault = (box) =>
  readdirSync(box.home, { recursive: true })
    .filter((path) => !/^memento(\/|$)/.test(path))
    .sort();

test("creates a finished, committed vault; a second run changes nothing; uninstall leaves only the vault", {
  tags: "quick",
}, async () => {
  const box = new Sandbox();
  const { remarks } = await box.install();

  expect(remarks).toEqual([expect.stringContaining('export PATH="$HOME/.local/bin')]);
  expect([box.git(["status", "--porcelain"]), box.git(["log", "--format=%s"])]).toEqual([
    "",
    "Set up the Memento vault",
  ]);
  const files = filesUnder(box.vault);
  expect(files.filter((path) => /^(notes|projects|fleeting)\/.*\.md$/.test(path))).toEqual([]);
  expect(JSON.parse(box.read(".obsidian/daily-notes.json")).folder).toBe("fleeting");
  for (const [, target] of box.read("Home.md").matchAll(/\[\[([^\]|]+)/g)) {
    expect(files.filter((path) => [target, `${target}.md`].some((name) => `./${path}`.endsWith(name)))).toHaveLength(1);
  }
  for (const path of files.filter((name) => name.endsWith(".base")))
    expect(parse(box.read(path)).views[0].type).toBe("table");
  expect((await box.exec(join(box.home, ".local/bin/memento"), ["install", "--json"])).stdout).toContain('"steps": []');

  await box.json(["uninstall"]);
  expect(readdirSync(box.home)).toEqual(["memento"]);
  expect(filesUnder(box.home)).toEqual(files.map((path) => `memento/${path}`));
});

test("an empty folder that was made for the vault is used", async () => {
  const box = new Sandbox();
  mkdirSync(box.vault);
  await box.install();
  expect(box.git(["log", "--format=%s"])).toBe("Set up the Memento vault");
});

test("--dry-run changes nothing", async () => {
  const box = new Sandbox();
  expect((await box.run(["install", "--dry-run"])).stdout).toMatch(/Create the vault.*Register hooks/s);
  expect(readdirSync(box.home)).toEqual([]);
  await box.install();
  await box.json(["config"]);
  const before = outsideVault(box);
  await box.json(["uninstall", "--dry-run"]);
  expect(outsideVault(box)).toEqual(before);
});

test("other hooks, the layout, the mode and a symlink survive, to the byte", { tags: "quick" }, async () => {
  const box = new Sandbox();
  const real = box.write(join(box.home, "dotfiles/claude.json"), THEIRS, { mode: 0o600 });
  mkdirSync(box.claudeFolder);
  symlinkSync(real, settingsPath(box));

  await box.install();
  await box.install();
  expect(commandsOf(box, "SessionEnd")).toEqual(["other-tool", expect.stringMatching(/memento hook session-end$/)]);
  await box.json(["uninstall"]);

  expect([box.read(real), lstatSync(settingsPath(box)).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([
    THEIRS,
    true,
    0o600,
  ]);
});

test.each(['{"hooks": {', '{"a": 1,}', "// Mine\n{}", '{"a": 1 /* b */}', "[]", '{"hooks": {"Stop": 3}}'])(
  "settings of %s are refused before anything changes",
  async (text) => {
    const box = new Sandbox();
    box.write(settingsPath(box), text);
    const { code, stderr } = await box.run(["install", "--yes"]);
    expect([code, stderr]).toEqual([1, expect.stringMatching(/^memento: .*settings\.json .*nothing was changed\.\n$/)]);
    expect([filesUnder(box.home), box.read(settingsPath(box))]).toEqual([[".claude/settings.json"], text]);
  },
);

test.each(["wrote", "edited"])("a skill that the user %s survives an upgrade and an uninstall", async (how) => {
  const box = new Sandbox();
  if (how === "edited") await box.install();
  const skill = box.write(join(box.claudeFolder, "skills/memento/SKILL.md"), "Mine");
  expect((await box.install()).remarks).toContainEqual(expect.stringContaining("SKILL.md is yours"));
  await box.json(["uninstall"]);
  expect(box.read(skill)).toBe("Mine");
});

test("hooks find the vault of MEMENTO_VAULT_PATH, with a bare PATH, and after the installing Node is gone", async () => {
  const box = new Sandbox();
  box.vault = join(box.home, "it's $mine");
  const oldNode = join(box.root, "old-node/bin/node");
  mkdirSync(dirname(oldNode), { recursive: true });
  // Some builds of Node keep most of themselves in a library beside the program.
  symlinkSync(join(process.execPath, "../../lib"), join(box.root, "old-node/lib"));
  copyFileSync(process.execPath, oldNode);
  await box.exec(oldNode, [MEMENTO, "install"], { env: { MEMENTO_VAULT_PATH: box.vault } });
  const fire = async (PATH) => {
    const result = await box.exec(findTool("sh"), ["-c", commandsOf(box, "SessionEnd")[0]], {
      input: JSON.stringify(box.payloadFor(cartSession())),
      env: { PATH },
    });
    await box.idle();
    return result;
  };
  box.configure({ ...parse(box.read(box.settingsFile)), llm_backend: "offline" });

  await fire("/usr/bin:/bin");
  rmSync(oldNode);
  expect(await fire(box.bin)).toMatchObject({ code: 0, stderr: "" });

  expect([box.lines().length, box.git(["status", "--porcelain"])]).toEqual([2, ""]);
});

test("once the installing Node is gone, the launcher passes over those that are too old", {
  tags: "quick",
}, async () => {
  const box = new Sandbox();
  const program = box.write(join(box.root, "program.cjs"), "");
  const script = launcherScript(program, join(box.root, "gone/node")).replaceAll(/ \/(?:usr|opt)\/\S+\/node/g, "");
  const launcher = box.write(join(box.root, "launcher"), script);
  const addNode = (folder, version) => {
    const text = `#!/bin/sh\nread -r line\n[ "$1" = --version ] && echo ${version} || echo "${version} got $line"\n`;
    chmodSync(box.write(join(folder, "node"), text), 0o755);
  };
  const project = join(box.root, "project's bin");
  const launch = (...args) =>
    box.exec(findTool("sh"), [launcher, ...args], { input: "payload\n", env: { PATH: project } });

  addNode(project, "v16.20.2");
  for (const version of ["v18.20.8", "v20.18.3", "v20.2.0", "v8.17.0"])
    addNode(join(box.home, ".nvm/versions/node", version, "bin"), version);
  expect(await launch("hook", "stop")).toMatchObject({ code: 0, stdout: "", stderr: "" });
  expect(await launch("doctor")).toMatchObject({ code: 1, stderr: expect.stringContaining("Install Node 20.19") });

  addNode(join(box.home, ".nvm/versions/node/v22.12.0/bin"), "v22.12.0");
  expect((await launch("hook", "stop")).stdout).toBe("v22.12.0 got payload\n");
  for (const version of ["v20.19.0", "v20.20.2", "v30.1.0"]) {
    addNode(project, version);
    expect((await launch("hook", "stop")).stdout).toBe(`${version} got payload\n`);
  }
});

test("a link called memento stays, and counts as another program's unless it is npm's link to us", async () => {
  const box = new Sandbox();
  const link = join(box.home, ".local/bin/memento");
  mkdirSync(dirname(link), { recursive: true });
  for (const [target, isAnothers] of [
    [MEMENTO, false],
    [process.execPath, true],
  ]) {
    symlinkSync(target, link);
    const { steps, remarks } = await box.install("--dry-run");
    expect([/Link/.test(steps.join()), /another program's/.test(remarks.join())]).toEqual([false, isAnothers]);
    rmSync(link);
  }
});

test("memento-vault's hooks are replaced only on a yes", async () => {
  const box = new Sandbox();
  const hooks = ["python3 /home/dev/.claude/hooks/memento-triage.py", "other-tool"].map((command) => ({
    type: "command",
    command,
  }));
  box.write(settingsPath(box), JSON.stringify({ hooks: { SessionEnd: [{ hooks }] } }));

  expect((await box.json(["install"])).remarks).toContainEqual(expect.stringContaining("memento-vault's hooks"));
  expect(commandsOf(box, "SessionEnd")).toHaveLength(3);
  await box.install();
  expect(commandsOf(box, "SessionEnd")).toEqual(["other-tool", expect.stringContaining("hook session-end")]);
});

test("--yes does not start the import, and uninstall keeps the record of what was captured", async () => {
  const box = new Sandbox();
  const session = cartSession();
  box.store(session);
  expect((await box.run(["install", "--yes"])).stdout).toContain("`memento import`");
  expect(box.lines()).toEqual([]);

  await box.capture(session);
  await box.json(["uninstall"]);
  await box.install();
  expect((await box.capture(session)).skipped).toBe("nothing new");
});

test("the demo shows the line, whole notes and the commit, and touches nothing of the user's", {
  tags: "quick",
}, async () => {
  const box = new Sandbox({ exclude: ["/srv"] });
  const { stdout } = await box.run(["demo"]);
  expect(stdout).toMatch(
    /\n- \d\d:\d\d `.*\[\[shop-api\]\].*type: bugfix.*## Evidence.*type: decision.*## Related.*[0-9a-f]{7} Add 2 notes/s,
  );
  expect(filesUnder(box.root).filter((path) => /\.md$|ledger/.test(path))).toEqual([]);
});
