import { join } from "node:path";
import { expect, test } from "vitest";
import { NotesFolder } from "../support/notes-folder.js";
import { MEMENTO, REPOSITORY, Sandbox } from "../support/sandbox.js";

const AS_TERMINAL = "data:text/javascript,process.stdout.isTTY=true";
const marked = (text) => `\u001b[33m${text}\u001b[39m`;

test("on a terminal, search marks what matched, unless NO_COLOR is set, and no note drives the screen", async () => {
  const box = new NotesFolder({ "n.md": "# Deploys\n\nWe deployed 数据库索引 \u001b[2J twice." });
  const onTerminal = async (args, env) =>
    (await box.exec("node", ["--import", AS_TERMINAL, MEMENTO, ...args, "--dir", box.vault], { env })).stdout;

  expect(await onTerminal(["search", "deploy 索引"])).toContain(
    `We ${marked("deployed")} 数据库${marked("索")}${marked("引")} twice.`,
  );
  for (const args of [["search", "deploy"], ["ls"], ["cat", "n"]]) {
    const plain = await onTerminal(args, { NO_COLOR: "1" });
    expect(plain).toContain("Deploys");
    expect(plain).not.toContain("\u001b");
  }
});

test.each([
  ["cat", "n"],
  ["ls", "--json"],
])("%s is quiet when its reader has gone", async (...args) => {
  const box = new NotesFolder({ "n.md": "line\n".repeat(50_000) });
  const { child, done } = box.start("node", [MEMENTO, ...args, "--dir", box.vault]);
  const stderr = [];
  child.stderr.on("data", (chunk) => stderr.push(String(chunk)));
  child.stdout.destroy();
  done.catch(() => {});

  expect(await new Promise((resolve) => child.on("close", resolve))).toBe(0);
  expect(stderr).toEqual([]);
});

test("the help is grouped and has examples, and --version is the package's", async () => {
  const box = new Sandbox();
  expect((await box.run(["--help"])).stdout).toMatch(
    /\n\nEvery day:\n {2}status .*\n {2}open .*\nSet up:\n {2}install .*\nFind:\n.*\n {2}ls .*\nEdit:\n {2}new .*\nExamples:\n/s,
  );
  expect((await box.run(["--version"])).stdout.trim()).toBe(
    JSON.parse(box.read(join(REPOSITORY, "package.json"))).version,
  );
});

test.each([
  [["stats"], "unknown command 'stats'. Did you mean status?"],
  [["ls", "--limt"], "unknown option '--limt'. Did you mean --limit?"],
  [["semantic"], "missing required argument 'on|off'. See --help."],
  [["cat", "note", "- one\n- two"], "unknown option '- one - two'. Put -- before text that starts with a dash."],
])("the mistake in %j gets one line, with the next step", async (args, line) => {
  expect(await new Sandbox().run(args)).toMatchObject({ code: 1, stderr: `memento: ${line}\n` });
});
