import { symlinkSync } from "node:fs";
import Anthropic from "@anthropic-ai/sdk";
import { betaMemoryTool } from "@anthropic-ai/sdk/helpers/beta/memory";
import { expect, onTestFinished, test } from "vitest";
import { libraryIn } from "../support/library.js";
import { say, startMessagesApi, useTool } from "../support/messages-api.js";
import { toolResults } from "../support/real-claude.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";

const openIn = async (box) => (await libraryIn(box)).openVault();

/** Has a scripted model send `commands` through the SDK's tool runner, and gives what it was answered. */
async function runTool(vault, commands) {
  const waiting = [...commands];
  const api = await startMessagesApi(() => {
    const command = waiting.shift();
    return command ? useTool("memory", command) : say("Done.");
  });
  onTestFinished(api.close);
  await new Anthropic({ baseURL: api.url, apiKey: "dummy", authToken: null }).beta.messages.toolRunner({
    model: "claude-haiku-5-5",
    max_tokens: 100,
    max_iterations: commands.length + 1,
    tools: [betaMemoryTool(vault.memoryHandlers())],
    messages: [{ role: "user", content: "Go." }],
  });
  return api.requests.slice(1).map(({ body }) => toolResults(body).at(-1).content);
}

test("every command works through the SDK's tool runner, redacted and committed", async () => {
  const box = new Sandbox();
  const vault = await openIn(box);
  const path = "/memories/user/tastes.md";

  const answers = await runTool(vault, [
    { command: "view", path: "/memories" },
    { command: "create", path, file_text: "Likes tea.\nDB_PASSWORD=hunter2hunter2" },
    { command: "str_replace", path, old_str: "tea", new_str: "$& oolong" },
    { command: "insert", path, insert_line: 0, insert_text: "# Tastes" },
    { command: "view", path, view_range: [2, 2] },
    { command: "rename", old_path: "/memories/user", new_path: "/memories/ada" },
    { command: "create", path: "/memories/scratch.txt", file_text: "x" },
    { command: "delete", path: "/memories/scratch.txt" },
    { command: "view", path: "/memories/" },
  ]);

  expect(answers.filter((answer) => answer.startsWith("Error"))).toEqual([]);
  expect(answers[0]).toBe("/memories holds 0 files");
  expect(answers[1]).toContain("without a secret");
  expect(answers[4]).toBe(`${path}, with line numbers:\n     2\tLikes $& oolong.`);
  expect(answers[8]).toMatch(/holds 1 file\n\d+ bytes\t\/memories\/ada\/tastes\.md$/);
  expect(box.git(["show", "HEAD:agent-memory/ada/tastes.md"])).toBe(
    "# Tastes\nLikes $& oolong.\nDB_PASSWORD=[REDACTED]",
  );
  expect(box.read(".trash/agent-memory/scratch.txt")).toBe("x");
  expect(box.git(["status", "--porcelain"])).toBe("");
  expect(await vault.search("oolong")).toMatchObject([{ id: "agent-memory/ada/tastes" }]);
});

test("a command that leaves the folder, or cannot be done, is an error and changes nothing", async () => {
  const box = new Sandbox();
  const vault = await openIn(box);
  box.write("agent-memory/a.md", "twice twice\n");
  box.write("agent-memory/b.md", "b\n");
  symlinkSync("../core", box.resolve("agent-memory/link"));
  const snapshot = () =>
    filesUnder(box.vault)
      .filter((path) => /\.md$/.test(path))
      .map((path) => [path, box.read(path)]);
  const before = snapshot();
  const path = "/memories/a.md";
  const outside = [
    "/memories/../memory.md",
    "/memories-x/a.md",
    "memory.md",
    "/memories/link/identity.md",
    "/memories/%2e%2e/x.md",
  ];
  const cases = [
    ...outside.flatMap((other) => [
      [{ command: "view", path: other }, "not a path inside"],
      [{ command: "create", path: other, file_text: "x" }, "not a path inside"],
      [{ command: "rename", old_path: path, new_path: other }, "not a path inside"],
    ]),
    [{ command: "delete", path: "/memories" }, "itself stays"],
    [{ command: "delete", path: "/memories/none.md" }, "does not exist"],
    [{ command: "rename", old_path: path, new_path: "/memories/b.md" }, "exists already"],
    [{ command: "str_replace", path, old_str: "twice", new_str: "" }, "2 times"],
    [{ command: "str_replace", path, old_str: "never", new_str: "" }, "not in the file"],
    [{ command: "insert", path, insert_line: 5, insert_text: "x" }, "from 0 to 1"],
    [{ command: "create", path }, "file_text"],
  ];

  const answers = await runTool(
    vault,
    cases.map(([command]) => command),
  );

  expect(answers).toEqual(cases.map(([, cause]) => expect.stringMatching(new RegExp(`^Error: .*${cause}`))));
  expect(snapshot()).toEqual(before);
  for (const folder of ["..", ".", "", ".git"]) expect(() => vault.memoryHandlers(folder), folder).toThrow();
});

test("lines keep their numbers around text that the model is not shown", async () => {
  const box = new Sandbox();
  const tool = (await openIn(box)).memoryHandlers();
  const path = "/memories/a.md";
  box.write("agent-memory/a.md", "one\n<private>\nPIN\n</private>\ntwo\nthree\n");

  const shown = await tool.view({ path });
  await tool.insert({ path, insert_line: Number(/(\d+)\ttwo/.exec(shown)[1]), insert_text: "new" });

  expect(shown).not.toContain("PIN");
  expect(box.read("agent-memory/a.md")).toBe("one\n<private>\nPIN\n</private>\ntwo\nnew\nthree\n");
});
