import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesUnder, findTool, Sandbox } from "../support/sandbox.js";
import { cartSession } from "../support/transcript.js";
import { makeReadOnly, runUnprivileged } from "../support/unprivileged.js";

// @module-tag slow

const settingsIn = (folder) => join(folder, "settings.json");
const hooksIn = (box, folder = box.claudeFolder) => JSON.parse(box.read(settingsIn(folder))).hooks;
const findings = ({ stdout }, name) => JSON.parse(stdout).checks.filter((check) => check.name === name);
const DOCTOR = ["doctor", "--json"];

async function endSessionThrough(box, hooks) {
  const input = JSON.stringify(box.payloadFor(cartSession()));
  const result = await box.exec(findTool("sh"), ["-c", hooks.SessionEnd[0].hooks[0].command], { input });
  await box.idle();
  return result;
}

test("doctor calls no hooks healthy that Claude Code will not run, and uninstall still takes them out", async () => {
  const box = new Sandbox();
  await box.install();
  const [file, project] = [settingsIn(box.claudeFolder), join(box.home, "shop")];
  const installed = box.read(file);
  const expectProblem = async (detail, cwd) =>
    expect(findings(await box.run(DOCTOR, { cwd }), "hooks")).toMatchObject([
      { level: "problem", detail: expect.stringContaining(detail) },
    ]);

  box.write(join(project, ".claude/settings.local.json"), '{"disableAllHooks": true}');
  await expectProblem("disableAllHooks", project);
  box.write(file, installed.replace("{", '{"disableAllHooks": true,'));
  await expectProblem("disableAllHooks");
  expect((await box.install()).remarks).toContainEqual(expect.stringContaining("disableAllHooks"));
  box.write(file, installed.replace("{", '{"env": {"A": "b",\n},'));
  await expectProblem("a trailing comma, line 1");
  box.write(file, `\n// Mine\n${installed}`);
  await expectProblem("a comment, line 2");

  await box.json(["uninstall"]);
  expect(box.read(file)).toBe("\n// Mine\n{}\n");
});

test("with read-only settings, install does the rest and prints hooks that work and that doctor accepts", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  const store = join(box.root, "store");
  mkdirSync(box.claudeFolder);
  symlinkSync(box.write(settingsIn(store), '{"model": "opus"}'), settingsIn(box.claudeFolder));
  const undo = makeReadOnly(store);

  const { code, stdout, stderr } = await runUnprivileged(box, ["install", "--yes"]);
  expect([code, stderr]).toEqual([1, expect.stringMatching(/^memento: ~\/.claude\/settings.json is read-only.*\n$/)]);
  expect(findings(await runUnprivileged(box, DOCTOR), "hooks")[0].mend).toContain("read-only");

  undo();
  box.write(settingsIn(store), /^\{$.*^\}$/ms.exec(stdout)[0]);
  makeReadOnly(store);
  expect((await runUnprivileged(box, DOCTOR)).code).toBe(0);
  expect(await runUnprivileged(box, ["install"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("up to date"),
  });
  await endSessionThrough(box, hooksIn(box));
  expect(box.lines()).toHaveLength(1);
  expect(await runUnprivileged(box, ["uninstall"])).toMatchObject({
    code: 0,
    stdout: expect.stringContaining("Remove Memento's hooks yourself"),
  });
});

test("one Claude Code folder serves several homes, and is silent in one without Memento", async () => {
  const [first, second, bare] = [1, 2, 3].map(() => new Sandbox({ llm_backend: "offline" }));
  const shared = join(bare.root, "shared");
  for (const box of [first, second]) box.env.CLAUDE_CONFIG_DIR = shared;
  await first.install();
  await second.json(["install"], { env: { XDG_DATA_HOME: join(second.home, "it's data") } });
  const hooks = hooksIn(first, shared);
  const { command, args } = JSON.parse(first.read(join(shared, ".claude.json"))).mcpServers.memento;
  const listTools = (box) => box.exec(command, args, { input: '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n' });

  expect((await first.install()).steps).toEqual([]);
  for (const box of [first, second]) {
    await endSessionThrough(box, hooks);
    expect(box.lines()).toHaveLength(1);
    expect((await listTools(box)).stdout).toContain("memento_search");
  }
  for (const result of [await endSessionThrough(bare, hooks), await listTools(bare)])
    expect(result).toMatchObject({ code: 0, stdout: "", stderr: "" });
});

test("the hooks of 0.2.0 are healthy in their own home, are upgraded with their time-outs, and are uninstalled", async () => {
  const box = new Sandbox();
  await box.install();
  const register = (home) => {
    const hooks = hooksIn(box);
    for (const [{ hooks: handlers }] of Object.values(hooks)) {
      const [, event] = handlers[0].command.split(" hook ");
      Object.assign(handlers[0], { command: `'${home}/.local/share/memento/bin/memento' hook ${event}`, timeout: 33 });
    }
    box.write(settingsIn(box.claudeFolder), JSON.stringify({ hooks }));
  };
  const current = hooksIn(box).Stop[0].hooks[0];

  register("/home/someone else");
  expect(findings(await box.run(DOCTOR), "hooks")).toMatchObject([{ level: "problem" }]);
  register(box.home);
  expect(findings(await box.run(DOCTOR), "hooks")).toMatchObject([{ level: "ok" }]);
  await box.install();
  expect(hooksIn(box).Stop).toEqual([{ hooks: [{ ...current, timeout: 33 }] }]);
  register(box.home);
  await box.json(["uninstall"]);
  expect(hooksIn(box)).toBeUndefined();
});

test("two logins are installed into one by one, and left one by one or together", async () => {
  const box = new Sandbox();
  const work = join(box.home, ".claude-work");
  const atWork = { env: { CLAUDE_CONFIG_DIR: work } };
  box.write(settingsIn(work), '{"hooks": {}}');
  await box.json(["install"], atWork);
  const installed = filesUnder(work);
  await box.install();
  expect(filesUnder(work)).toEqual(installed);

  await box.json(["uninstall", "--this-login"], atWork);
  expect([filesUnder(work), box.read(settingsIn(work))]).toEqual([["settings.json"], '{"hooks": {}}']);
  expect((await box.install()).steps).toEqual([]);

  await box.json(["install"], atWork);
  await box.json(["uninstall"]);
  expect([filesUnder(work), box.read(settingsIn(work))]).toEqual([["settings.json"], '{"hooks": {}}']);
  expect(existsSync(box.claudeFolder)).toBe(false);
});
