import { existsSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";

// @module-tag slow

const serversFile = (box) => join(box.home, ".claude.json");
const serversOf = (box) => JSON.parse(box.read(serversFile(box))).mcpServers;

/** The types of the handlers for prompts and for file reads. */
function recallHooks(box) {
  const { hooks } = JSON.parse(box.read(join(box.claudeFolder, "settings.json")));
  return [hooks.UserPromptSubmit, hooks.PreToolUse].flatMap((groups = []) =>
    groups.flatMap((group) => group.hooks.map(({ type }) => type)),
  );
}

function withClaude(version) {
  const box = new Sandbox();
  box.write(join(box.bin, "claude"), `#!/bin/sh\necho "${version} (Claude Code)"\n`, { mode: 0o755 });
  return box;
}

test("install registers the recall hooks and the server, and uninstall gives the file back as it was", {
  tags: "quick",
}, async () => {
  const box = new Sandbox();
  const original = '{\n\t"userID": "x",\n\t"mcpServers": {\n\t\t"other": {"command": "other"}\n\t}\n}';
  box.write(serversFile(box), original);

  await box.install("--experimental");

  expect(recallHooks(box)).toEqual(["command", "command"]);
  expect(JSON.parse(box.read(join(box.claudeFolder, "settings.json"))).hooks.PreToolUse[0].matcher).toBe(
    "Read|Edit|MultiEdit|Write|NotebookEdit|Bash",
  );
  const { command, args } = serversOf(box).memento;
  expect(
    (await box.exec(command, args, { input: '{"jsonrpc":"2.0","id":1,"method":"tools/list"}\n' })).stdout,
  ).toContain("memento_hook");
  await box.json(["uninstall", "--yes"]);
  expect(box.read(serversFile(box))).toBe(original);
});

test("--warm, --capture-only and --recall switch between the ways, and a plain install keeps the last", async () => {
  const box = withClaude("2.1.358");
  const briefing = async (id) => (await box.hook("session-start", { session_id: id, cwd: box.home })).stdout;

  expect((await box.run(["install", "--yes", "--warm"])).stdout).toMatch(/Register hooks in .*, on the warm path: /);
  box.write("memory.md", "We deploy on Tuesdays.");
  await box.install();
  expect(recallHooks(box)).toEqual(["mcp_tool", "mcp_tool"]);

  await box.install("--capture-only");
  expect(recallHooks(box)).toEqual([]);
  expect(existsSync(serversFile(box))).toBe(false);
  expect(await briefing("a")).toBe("");

  await box.install("--recall");
  expect(recallHooks(box)).toEqual(["command", "command"]);
  expect(await briefing("b")).toContain("Tuesdays");
});

test.each([
  ["an old Claude Code", "2.1.99", undefined, /needs Claude Code 2\.1\.118/],
  [
    "another's server of the same name",
    "2.1.358",
    '{"mcpServers":{"memento":{"command":"theirs"}}}',
    /already has a server/,
  ],
  ["a file that is not JSON", "2.1.358", "{broken", /cannot be read as JSON/],
])("with %s, --warm says so and settles on command hooks", async (_name, version, servers, remark) => {
  const box = withClaude(version);
  if (servers) box.write(serversFile(box), servers);

  const { code, stdout, stderr } = await box.run(["install", "--yes", "--warm"]);

  expect([code, recallHooks(box)]).toEqual([0, ["command", "command"]]);
  expect(stdout + stderr).toMatch(remark);
  await box.json(["uninstall", "--yes"]);
  expect(existsSync(serversFile(box)) ? box.read(serversFile(box)) : undefined).toBe(servers);
});

test("doctor notices a server that the warm path needs and lacks, and puts it back", async () => {
  const box = withClaude("2.1.358");
  await box.install("--warm");
  box.write(serversFile(box), "{}");
  expect((await box.run(["doctor"])).stdout).toMatch(/mcp +not registered/);
  await box.run(["doctor", "--fix"]);
  expect(serversOf(box).memento.args).toEqual(["mcp"]);
});
