// @module-tag slow
import { existsSync, mkdirSync, readlinkSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { TomlServers } from "../../src/setup/agents/toml-servers.js";
import { sessionOf } from "../support/coding-agents.js";
import { Sandbox } from "../support/sandbox.js";

const findingsOf = async (box, agent) =>
  JSON.parse((await box.run(["doctor", "--json"])).stdout).checks.filter(({ name }) => name === agent);

test("Codex's trust is left to the user, and until then nothing of Codex's is captured", async () => {
  const box = new Sandbox({ llm_backend: "offline", sweep_idle_minutes: 0 });
  const { remarks } = await box.install("--agent", "codex");
  expect(remarks.join()).toContain("Codex runs no hook until you trust it");
  expect(box.read(join(box.home, ".codex/config.toml"))).not.toMatch(/hooks|trust/);
  expect((await findingsOf(box, "codex"))[0]).toMatchObject({
    detail: expect.stringMatching(/^not trusted yet: SessionStart/),
  });
  sessionOf(box, "codex", box.repository("shop"));
  await box.hook("session-start", { session_id: "next" });
  await box.idle();
  expect(box.lines()).toEqual([]);
});

test("one agent can be left, or kept for capture only, and Gemini CLI's comments stay", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  const original = '{\n  // Mine\n  "hooksConfig": { "enabled": false },\n  "hooks": { "enabled": true }\n}\n';
  const settings = box.write(join(box.home, ".gemini/settings.json"), original);
  await box.install("--agent", "codex", "--agent", "gemini");
  expect((await findingsOf(box, "gemini"))[0].detail).toBe("hooks are turned off");
  await box.install("--capture-only");
  expect(box.read(settings).match(/hook [a-z-]+|mcp/g)).toEqual([
    "hook session-start",
    "hook stop",
    "hook session-end",
  ]);
  await box.json(["uninstall", "--agent", "gemini"]);
  await box.install();
  expect([box.read(settings), existsSync(join(box.home, ".codex/hooks.json"))]).toEqual([original, true]);
});

test("Gemini CLI knows our hooks by name, and doctor sees when they are disabled by it", async () => {
  const box = new Sandbox();
  const path = join(box.home, ".gemini/settings.json");
  const { stdout } = await box.run(["install", "--yes", "--agent", "gemini"]);
  expect(stdout).toMatch(/For better ones, set llm_backend.*Next: work in Gemini CLI as usual/s);
  const settings = JSON.parse(box.read(path));
  expect(settings.hooks.BeforeAgent[0].hooks[0].name).toBe("memento");
  box.write(path, JSON.stringify({ ...settings, hooksConfig: { disabled: ["memento"] } }));
  expect((await findingsOf(box, "gemini"))[0].detail).toMatch(/^disabled: SessionStart/);
});

test.for([
  [["--agent", "cursor"], '{"hooks": {}}', /no agent called "cursor".*codex or gemini/],
  [["--agent", "gemini"], '{"hooks": ', /settings.json is not valid JSON.*Gemini CLI/],
])("install %j with %s is refused, and changes nothing", async ([args, text, message]) => {
  const box = new Sandbox();
  box.write(join(box.home, ".gemini/settings.json"), text);
  const { code, stderr } = await box.run(["install", "--yes", ...args]);
  expect([code, stderr, existsSync(box.vault)]).toEqual([1, expect.stringMatching(message), false]);
});

test.for([
  ["// Mine\n", /hooks.json is not valid JSON \(a comment, line 1\), so Codex loads none of it/],
  ["\uFEFF", /hooks.json starts with a byte order mark, so Codex loads none of it/],
])("Codex's hooks after %j are reported, and can still be removed", async ([start, message]) => {
  const box = new Sandbox({ llm_backend: "offline" });
  const path = box.write(join(box.home, ".codex/hooks.json"), "{}");
  await box.install("--agent", "codex");
  box.write(path, start + box.read(path));
  expect((await findingsOf(box, "codex"))[0].detail).toMatch(message);
  expect((await box.run(["install", "--yes", "--agent", "codex"])).stderr).toMatch(message);
  await box.json(["uninstall"]);
  expect(box.read(path)).toBe(`${start}{}`);
});

test("a file that breaks later is reported, and holds up no upgrade", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  await box.install("--agent", "codex");
  box.write(join(box.home, ".codex/hooks.json"), "{");
  expect((await box.install()).remarks.join()).toMatch(/hooks.json is not valid JSON.*its hooks are left as they are/);
  expect(await findingsOf(box, "codex")).toMatchObject([
    { level: "problem", detail: expect.stringMatching(/not valid JSON/) },
  ]);
});

test("Claude Code's own memory silences a note only in Claude Code", async () => {
  const box = new Sandbox({ llm_backend: "offline" });
  const shop = box.repository("shop");
  const memory = join(box.claudeFolder, "projects", shop.replace(/[^A-Za-z0-9]/g, "-"), "memory");
  box.write(join(memory, "MEMORY.md"), "- [Stripe webhooks](stripe.md) — they arrive twice\n");
  box.write(
    join(memory, "stripe.md"),
    "---\nname: Stripe refund webhooks arrive twice\nmetadata:\n  type: project\n---\nStripe refund webhooks arrive twice, so a handler must be idempotent.\n",
  );
  sessionOf(box, "claude", shop);
  await box.install("--agent", "codex,gemini");
  await box.json(["import", "--from", "auto-memory", "--yes"]);
  const isTold = [];
  for (const name of ["claude", "codex", "gemini"]) {
    const { fire } = sessionOf(box, name, shop);
    const told =
      (await fire("start")) + (await fire("prompt", { prompt: "add a handler for the stripe refund webhook" }));
    isTold.push(told.includes("idempotent"));
  }
  expect(isTold).toEqual([false, true, true]);
});

const SERVER = { command: "/home/.local/share/memento/bin/memento", args: ["mcp"] };

test.for([
  ["", "", ""],
  ['\uFEFFmodel = "a"', "", '\uFEFFmodel = "a"'],
  ['model = "a"', "[tui]\nx = 1\n", 'model = "a"\n[tui]\nx = 1\n'],
  [
    "a = 1\n",
    '\n[mcp_servers.memento.tools.memento_get]\napproval_mode = "approve"\n\n# Mine\n[b]\n',
    "a = 1\n\n# Mine\n[b]\n",
  ],
])("our server leaves the TOML %j, to which %j was added", { tags: "quick" }, ([original, added, left]) => {
  const box = new Sandbox();
  const path = box.write(join(box.home, "config.toml"), original);
  const edit = (change) => {
    const servers = new TomlServers(path);
    change(servers);
    servers.save();
  };
  edit((servers) => servers.set(SERVER));
  expect(new TomlServers(path).server).toEqual(SERVER);
  box.write(path, added, { flag: "a" });
  edit((servers) => servers.remove());
  expect(box.read(path)).toBe(left);
});

test("a config.toml keeps its link to a file that is yet to be made, and its bytes", { tags: "quick" }, () => {
  const box = new Sandbox();
  const path = join(box.home, "config.toml");
  mkdirSync(join(box.home, "dotfiles"));
  symlinkSync("dotfiles/codex.toml", path);
  const servers = new TomlServers(path);
  servers.set(SERVER);
  servers.save();
  expect([readlinkSync(path), new TomlServers(path).server]).toEqual(["dotfiles/codex.toml", SERVER]);
  box.write(path, Buffer.from("# café\n", "latin1"));
  expect(() => new TomlServers(path)).toThrow(/is not UTF-8/);
});

test.for([
  ['mcp_servers = { docs = { command = "docs" } }\n', /a form that Memento cannot edit, so our MCP server is not/],
  ['[mcp_servers.memento]\ncommand = "theirs"\n', /already has a server called memento/],
  ['key = "secret\n', /config.toml is not valid TOML, so/],
])("the config.toml %j stays as it is", async ([text, remark]) => {
  const box = new Sandbox({ llm_backend: "offline" });
  const path = box.write(join(box.home, ".codex/config.toml"), text);
  expect((await box.install("--agent", "codex")).remarks.join()).toMatch(remark);
  await box.json(["uninstall"]);
  expect(box.read(path)).toBe(text);
});
