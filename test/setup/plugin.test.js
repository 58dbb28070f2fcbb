// @module-tag slow
import { cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { findFolders } from "../../src/config/folders.js";
import { routeOf } from "../../src/llm/route.js";
import { readRouteMark } from "../../src/queue/route-marks.js";
import { offUntil } from "../../src/queue/session-marks.js";
import { wantedHooks } from "../../src/setup/registration.js";
import { earlySessions, setUpEnds, stamps } from "../support/plugin.js";
import { filesUnder, REPOSITORY, Sandbox, until } from "../support/sandbox.js";
import { cartSession } from "../support/transcript.js";

const readJson = (path) => JSON.parse(readFileSync(join(REPOSITORY, path), "utf8"));
const GATEWAY = { ANTHROPIC_BASE_URL: "https://gateway.example.invalid", ANTHROPIC_AUTH_TOKEN: "only-in-memory" };

/** The plugin as Claude Code lays it out. Its build copies this checkout's, once the test says how it is to end. */
class Plugin {
  constructor(box) {
    this.box = box;
    this.root = join(box.home, "plugin's folder");
    this.verdict = join(box.root, "verdict");
    this.log = box.write(join(box.root, "builds"), "");
    const parts = "plugin bin skills agents vault-template sample LICENSE .npmrc tsconfig.json package-lock.json";
    for (const part of parts.split(" ")) cpSync(join(REPOSITORY, part), join(this.root, part), { recursive: true });
    mkdirSync(join(this.root, "src"));
    symlinkSync(join(REPOSITORY, "node_modules"), join(this.root, "node_modules"));
    this.setVersion(readJson("package.json").version);
    box.write(
      join(this.root, "scripts/build.js"),
      `import * as fs from "node:fs";
      const [log, verdict, dist] = ${JSON.stringify([this.log, this.verdict, join(REPOSITORY, "dist")])};
      fs.appendFileSync(log, "x");
      while (fs.existsSync(log) && !fs.existsSync(verdict)) await new Promise((resolve) => setTimeout(resolve, 50));
      if (fs.readFileSync(verdict, "utf8") === "fail") process.exit(1);
      fs.cpSync(dist, "dist", { recursive: true });`,
    );
    this.setEnabled(true);
  }

  setVersion(version) {
    this.box.write(join(this.root, "package.json"), JSON.stringify({ ...readJson("package.json"), version }));
  }

  setEnabled(isOn) {
    const file = join(this.box.claudeFolder, "settings.json");
    const settings = existsSync(file) ? JSON.parse(this.box.read(file)) : {};
    this.box.write(file, JSON.stringify({ ...settings, enabledPlugins: isOn ? { "memento@memento": true } : {} }));
  }

  get builds() {
    return this.box.read(this.log).length;
  }

  letBuild(verdict) {
    this.box.write(this.verdict, verdict);
  }

  async setUp() {
    this.letBuild("succeed");
    await this.run("set-up");
    await setUpEnds(this.box);
  }

  run(words, payload = {}, env = {}) {
    return this.box.exec(join(this.root, "plugin/run.sh"), words.split(" "), { input: JSON.stringify(payload), env });
  }

  memento(...args) {
    return this.box.exec(join(this.root, "bin/memento"), args);
  }

  async connect() {
    const client = new Client({ name: "test", version: "1" });
    const command = join(this.root, "plugin/run.sh");
    await client.connect(new StdioClientTransport({ command, args: ["mcp"], env: this.box.env }));
    onTestFinished(() => client.close());
    return client;
  }
}

function withPlugin(settings) {
  const box = new Sandbox({ llm_backend: "offline", ...settings });
  return { box, plugin: new Plugin(box), folders: findFolders(box.env) };
}

const sessionIn = (box, folder) => box.payloadFor(cartSession({ cwd: box.repository(folder) }));
const projectsLogged = (box) => box.lines().map((line) => /\[\[(.+?)\]\]/.exec(line)[1]);
const filesWith = (box, text) =>
  ["state", "share"]
    .flatMap((kind) => [join(box.home, ".local", kind), join(box.home, ".cache")])
    .flatMap((folder) => filesUnder(folder).map((name) => join(folder, name)))
    .filter((path) => !/\/(?:current|lock|node_modules)(?:\/|$)/.test(path) && box.read(path).includes(text));

async function doctor(plugin, name) {
  const report = JSON.parse((await plugin.memento("doctor", "--json")).stdout);
  return report.checks.filter((check) => check.name === name);
}

test("the plugin has the package's version, and every hook that install registers", { tags: "quick" }, () => {
  const ofPlugin = Object.entries(readJson("plugin/hooks.json").hooks).flatMap(([event, groups]) =>
    groups.flatMap(({ matcher, hooks }) => hooks.map((handler) => ({ event, matcher, handler }))),
  );
  const outline = (hooks) =>
    hooks
      .filter(({ handler }) => / hook /.test(handler.command))
      .map(({ event, matcher, handler }) => [event, matcher, handler.command.split(" ").at(-1), handler.timeout]);

  expect(readJson(".claude-plugin/plugin.json").version).toBe(readJson("package.json").version);
  expect(outline(ofPlugin)).toEqual(outline(wantedHooks(findFolders({ HOME: "/home/a" }), "command")));
});

test("sessions that end before the build are captured by their own route, unless they were off", async () => {
  const { box, plugin, folders } = withPlugin({ exclude: ["~/client"] });
  const [first, gateway, killed, disabled, excluded] = ["a", "b", "c", "d", "client"].map((name) =>
    sessionIn(box, name),
  );
  const { child, done } = box.start(process.execPath, ["-e", ""]);
  await done;

  expect((await plugin.run("set-up")).stdout).toContain("setting itself up");
  await plugin.run("hook session-end", first);
  await plugin.run("hook session-end", gateway, GATEWAY);
  await plugin.run("hook session-start", killed, { CLAUDE_PID: String(child.pid) });
  await plugin.run("hook session-end", disabled, { MEMENTO_DISABLE: "1" });
  await plugin.run("hook session-end", excluded);
  await until(() => earlySessions(box).length === 5);
  expect(await plugin.memento("ls")).toMatchObject({ code: 1, stderr: expect.stringContaining("still being set up") });
  expect(filesWith(box, "only-in-memory")).toEqual([]);
  plugin.letBuild("succeed");
  await setUpEnds(box);

  expect(projectsLogged(box).sort()).toEqual(["a", "b", "c"]);
  expect(readRouteMark(folders, gateway.session_id).route).toEqual(routeOf({ ...box.env, ...GATEWAY }));
  expect(readRouteMark(folders, first.session_id).route).toEqual(routeOf(box.env));
  expect(offUntil(folders, disabled.session_id)).toBeGreaterThan(0);
  expect([plugin.builds, earlySessions(box), filesWith(box, "only-in-memory")]).toEqual([1, [], []]);
});

test("a failed build is shown once and not repeated, and a retry catches up on its sessions", async () => {
  const { box, plugin, folders } = withPlugin();
  const [plain, gateway, disabled] = ["a", "b", "d"].map((name) => sessionIn(box, name));
  plugin.letBuild("fail");
  await plugin.run("hook session-end", plain);
  await plugin.run("hook session-end", gateway, GATEWAY);
  await plugin.run("hook session-end", disabled, { MEMENTO_DISABLE: "1" });
  await until(() => earlySessions(box).length === 3);
  await setUpEnds(box, "failed");

  expect((await plugin.run("set-up", {}, { CLAUDE_CODE_SESSION_ATTENDED: "0" })).stdout).toBe("");
  const { systemMessage } = JSON.parse((await plugin.run("hook prompt")).stdout);
  expect(systemMessage).toMatch(/could not be set up: the build failed \(see .*set-up\.log\)/);
  expect([(await plugin.run("set-up")).stdout, plugin.builds]).toEqual(["", 1]);

  plugin.letBuild("succeed");
  expect(await box.exec("/bin/sh", ["-c", systemMessage.split("then run: ")[1]])).toMatchObject({ code: 0 });
  await plugin.run("hook session-start", { session_id: "next" });
  await box.idle();

  expect(projectsLogged(box).sort()).toEqual(["a", "b"]);
  expect(readRouteMark(folders, gateway.session_id).route.claude).toMatchObject({ provider: "unknown" });
  expect(readRouteMark(folders, plain.session_id).route).toEqual(routeOf(box.env));
  expect(offUntil(folders, disabled.session_id)).toBe(Infinity);
});

test("without Node, the person is told once and every hook exits 0", async () => {
  const { box, plugin } = withPlugin();
  rmSync(join(box.bin, "node"));

  expect(JSON.parse((await plugin.run("set-up")).stdout).systemMessage).toContain("needs Node 20.19");
  for (const words of ["set-up", "hook session-start", "hook prompt", "hook tool", "hook session-end"])
    expect(await plugin.run(words)).toMatchObject({ code: 0, stdout: "", stderr: "" });
});

test("a tool call that no note is for starts no Node", async () => {
  const { box, plugin } = withPlugin();
  await plugin.setUp();
  const session = { session_id: "quiet", cwd: box.repository("a") };
  await plugin.run("hook session-start", session);
  await box.idle();
  await plugin.run("hook prompt", { ...session, prompt: "List the files in this folder." });
  const started = join(box.root, "started");
  const probe = box.write(join(box.root, "probe.cjs"), `require("fs").writeFileSync(${JSON.stringify(started)}, "")`);
  const env = { NODE_OPTIONS: `--require ${probe}` };
  const call = { ...session, tool_name: "Bash", tool_input: { command: "ls" } };

  for (const words of ["hook tool", "concierge"])
    expect(await plugin.run(words, call, env)).toMatchObject({ code: 0, stdout: "" });
  expect(existsSync(started)).toBe(false);
  await plugin.run("hook tool", { ...call, session_id: "unknown" }, env);
  expect(existsSync(started)).toBe(true);
});

test("the MCP server answers during the build, and gains its tools after it", async () => {
  const { box, plugin } = withPlugin();
  const client = await plugin.connect();
  const changed = new Promise((resolve) => client.setNotificationHandler(ToolListChangedNotificationSchema, resolve));
  const gated = { agent_type: "memento:concierge", tool_input: { command: "memento ls" } };
  expect((await client.listTools()).tools).toEqual([]);
  expect((await plugin.run("concierge", gated)).code).toBe(2);

  await plugin.setUp();
  await changed;

  const { content } = await client.callTool({ name: "memento_status", arguments: {} });
  expect(content[0].text).toContain(box.vault);
});

test("beside install.sh the plugin does nothing, and it takes over when that is removed", async () => {
  const { box, plugin } = withPlugin();
  await box.install();
  await plugin.setUp();

  await plugin.run("hook session-end", sessionIn(box, "a"));
  expect([plugin.builds, box.lines(), (await (await plugin.connect()).listTools()).tools]).toEqual([0, [], []]);

  expect((await box.json(["uninstall"])).remarks).toEqual([expect.stringContaining("The plugin still runs Memento")]);
  await plugin.run("hook session-end", sessionIn(box, "b"));
  await until(() => box.lines().length > 0);
  expect(projectsLogged(box)).toEqual(["b"]);
  expect(await doctor(plugin, "hooks")).toMatchObject([{ level: "ok", detail: "from the plugin" }]);
});

test("the plugin's own command registers nothing beside it, and says when it is gone", async () => {
  const { box, plugin } = withPlugin({ sweep_idle_minutes: 0 });
  await plugin.setUp();
  const settings = () => JSON.parse(box.read(join(box.claudeFolder, "settings.json")));

  expect((await plugin.memento("install", "--allow-tools")).code).toBe(0);
  expect(filesUnder(box.claudeFolder)).toEqual(["settings.json"]);
  expect(Object.keys(settings())).toEqual(["enabledPlugins", "permissions"]);
  expect(settings().permissions.allow).toContain("mcp__plugin_memento_memento__memento_search");

  plugin.setEnabled(false);
  sessionIn(box, "while-off");
  await plugin.memento("doctor", "--fix");
  expect(await doctor(plugin, "hooks")).toMatchObject([{ level: "problem", mend: expect.stringContaining("plugin") }]);
  expect((await plugin.memento("status")).stdout).toMatch(/Plugin +removed or disabled/);

  plugin.setEnabled(true);
  await plugin.run("hook session-start", { session_id: "next" });
  await box.idle();
  expect(box.lines()).toEqual([]);

  await box.install();
  expect(Object.keys(settings().hooks)).toContain("SessionEnd");
  expect((await box.json(["status"])).plugin).toContain("leaves the work");
});

test("a failed update leaves the old program at work, and an older plugin never replaces a newer program", async () => {
  const { box, plugin } = withPlugin();
  await plugin.setUp();
  plugin.setVersion("99.0.0");
  plugin.letBuild("fail");
  await plugin.run("set-up");
  await setUpEnds(box, "failed");

  expect(await doctor(plugin, "program")).toContainEqual(
    expect.objectContaining({ level: "problem", detail: expect.stringContaining("could not be brought up to date") }),
  );
  await plugin.run("hook session-end", sessionIn(box, "a"));
  await until(() => box.lines().length > 0);

  plugin.setVersion("0.0.1");
  await plugin.run("set-up");
  await until(() => stamps(box, "ready").length === 2 && stamps(box, "failed").length === 0);
  await setUpEnds(box, "ready", 2);
  expect(plugin.builds).toBe(2);
});
