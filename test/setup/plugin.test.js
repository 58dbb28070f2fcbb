// @module-tag slow
import { chmodSync, cpSync, existsSync, mkdirSync, readFileSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { ToolListChangedNotificationSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { findFolders } from "../../src/config/folders.js";
import { readInstallRecord, writeInstallRecord } from "../../src/config/install-record.js";
import { routeOf } from "../../src/llm/route.js";
import { readRouteMark } from "../../src/queue/route-marks.js";
import { offUntil } from "../../src/queue/session-marks.js";
import { wantedHooks } from "../../src/setup/registration.js";
import { earlySessions, setUpEnds, stamps } from "../support/plugin.js";
import { filesUnder, REPOSITORY, Sandbox, until } from "../support/sandbox.js";
import { onTerminal } from "../support/terminal.js";
import { cartDraft, cartSession } from "../support/transcript.js";

const readJson = (path) => JSON.parse(readFileSync(join(REPOSITORY, path), "utf8"));
const INSTALLED = ".local/share/memento/current/dist/memento.cjs";
const UNATTENDED = { CLAUDE_CODE_SESSION_ATTENDED: "0" };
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

  get settings() {
    return JSON.parse(this.box.read(join(this.box.claudeFolder, "settings.json")));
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

  /** Gives what a hook shows on the screen. */
  async shown(words, env = {}) {
    const { code, stdout } = await this.run(words, {}, env);
    expect(code).toBe(0);
    return stdout ? JSON.parse(stdout).systemMessage : undefined;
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

test("a failed build is tried again at the next start, which catches up on its sessions", async () => {
  const { box, plugin, folders } = withPlugin();
  const [plain, gateway, disabled] = ["a", "b", "d"].map((name) => sessionIn(box, name));
  plugin.letBuild("fail");
  await plugin.run("hook session-end", plain);
  await plugin.run("hook session-end", gateway, GATEWAY);
  await plugin.run("hook session-end", disabled, { MEMENTO_DISABLE: "1" });
  await until(() => earlySessions(box).length === 3);
  await setUpEnds(box, "failed");

  expect(await plugin.shown("set-up", UNATTENDED)).toBeUndefined();
  await plugin.run("hook session-start", { session_id: "script" }, UNATTENDED);
  await until(() => earlySessions(box).length === 4);
  await setUpEnds(box, "failed");
  expect(await plugin.shown("hook prompt")).toMatch(/the build failed \(see .*set-up\.log\)\. It tries again when/);
  expect([await plugin.shown("hook prompt"), plugin.builds]).toEqual([undefined, 1]);

  // Both hooks of a start may try again.
  await plugin.run("hook session-start", { session_id: "still-broken" });
  await until(() => plugin.builds === 2);
  await setUpEnds(box, "failed");
  expect(await plugin.shown("hook prompt")).toBeUndefined();
  plugin.letBuild("succeed");
  expect(await plugin.shown("set-up")).toMatch(/could not be set up: .* It is trying again/);
  await until(() => stamps(box, "failed").length === 0);
  await setUpEnds(box);
  await plugin.run("hook session-start", { session_id: "next" });
  await box.idle();

  expect(projectsLogged(box).sort()).toEqual(["a", "b"]);
  expect(readRouteMark(folders, gateway.session_id).route.claude).toMatchObject({ provider: "unknown" });
  expect(readRouteMark(folders, plain.session_id).route).toEqual(routeOf(box.env));
  expect(offUntil(folders, disabled.session_id)).toBe(Infinity);
});

test("the person hears once that it is ready, with what the install had to say, and a first `install` makes the offers", async () => {
  const { box, plugin } = withPlugin();
  box.write(join(box.vault, "Mine.md"), "A note from before.\n");
  sessionIn(box, "earlier");
  await plugin.setUp();

  expect(await plugin.shown("hook stop", UNATTENDED)).toBeUndefined();
  expect((await plugin.shown("hook stop")).split("\n")).toEqual([
    "Memento is ready, and keeps your notes in ~/memento.",
    expect.stringMatching(/in a terminal: ~\/\.local\/bin\/memento install$/),
    expect.stringContaining("export PATH="),
    expect.stringContaining("Held back"),
  ]);
  expect([await plugin.shown("hook stop"), await plugin.shown("set-up")]).toEqual([undefined, undefined]);

  const install = (steps) => onTerminal(box, ["install"], steps, { program: join(box.home, INSTALLED) });
  await install(
    [/without asking each time/, /by meaning too/, /importing your last/].map((question) => [question, "n"]),
  );
  expect((await install([])).screen).toContain("is installed and up to date");
  expect(filesUnder(box.claudeFolder).filter((name) => !name.startsWith("projects"))).toEqual(["settings.json"]);
  expect(plugin.settings).not.toHaveProperty("hooks");
});

test("a session in which the plugin was installed is swept if it is killed", async () => {
  const { box, plugin } = withPlugin();
  const session = { ...sessionIn(box, "a"), prompt: "Go on." };
  const { child, done } = box.start(process.execPath, ["-e", ""]);
  await done;

  await plugin.run("hook prompt", session, { CLAUDE_PID: String(child.pid) });
  await until(() => earlySessions(box).length === 1 && plugin.builds === 1);
  plugin.letBuild("succeed");
  await setUpEnds(box);

  expect(projectsLogged(box)).toEqual(["a"]);
});

test("an update is announced, and leaves Codex's hooks as they were, at work", async () => {
  const { box, plugin, folders } = withPlugin();
  await plugin.setUp();
  expect((await plugin.memento("install", "--agent", "codex")).code).toBe(0);
  const codexFiles = () => ["hooks.json", "config.toml"].map((name) => box.read(join(box.home, ".codex", name)));
  const before = codexFiles();
  // The build is this checkout's whatever the plugin's version, so it is the record that is made older.
  writeInstallRecord(folders, { ...readInstallRecord(folders), version: "0.0.9" });

  plugin.setVersion("99.0.0");
  await plugin.run("set-up");
  await setUpEnds(box, "ready", 2);

  expect(await plugin.shown("set-up")).toContain(
    `Memento is updated to ${readJson("package.json").version}.\nRestart the sessions`,
  );
  expect([codexFiles(), plugin.settings.hooks]).toEqual([before, undefined]);
  rmSync(plugin.root, { recursive: true });
  const { command } = JSON.parse(before[0]).hooks.SessionStart[0].hooks[0];
  await box.exec("/bin/sh", ["-c", command], { input: JSON.stringify({ session_id: "codex", cwd: box.home }) });
  await box.idle();
  expect(readRouteMark(folders, "codex")).toBeDefined();
});

test("without Node, each start says so and every hook exits 0", async () => {
  const { box, plugin } = withPlugin();
  rmSync(join(box.bin, "node"));

  for (const _ of ["first", "second"]) expect(await plugin.shown("set-up")).toContain("needs Node 20.19");
  for (const words of ["hook session-start", "hook prompt", "hook tool", "hook session-end"])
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
  await box.json(["install", "--allow-tools"]);
  await plugin.setUp();

  await plugin.run("hook session-end", sessionIn(box, "a"));
  expect([plugin.builds, box.lines(), (await (await plugin.connect()).listTools()).tools]).toEqual([0, [], []]);

  expect((await box.json(["uninstall"])).remarks).toEqual([expect.stringContaining("The plugin still runs Memento")]);
  await plugin.run("hook session-end", sessionIn(box, "b"));
  await until(() => box.lines().length > 0);
  expect(projectsLogged(box)).toEqual(["b"]);
  await plugin.memento("install", "--plugin");
  expect(Object.keys(plugin.settings)).toEqual(["enabledPlugins"]);
  expect(await doctor(plugin, "hooks")).toMatchObject([{ level: "ok", detail: "from the plugin" }]);
});

test("the plugin's own command registers nothing beside it, and says when it is gone", async () => {
  const { box, plugin } = withPlugin({ sweep_idle_minutes: 0 });
  await plugin.setUp();

  expect((await plugin.memento("install", "--allow-tools")).code).toBe(0);
  expect(filesUnder(box.claudeFolder)).toEqual(["settings.json"]);
  expect(Object.keys(plugin.settings)).toEqual(["enabledPlugins", "permissions"]);
  expect(plugin.settings.permissions.allow).toContain("mcp__plugin_memento_memento__memento_search");

  plugin.setEnabled(false);
  sessionIn(box, "while-off");
  await plugin.memento("doctor", "--fix");
  expect(await doctor(plugin, "hooks")).toMatchObject([{ level: "problem", mend: expect.stringContaining("plugin") }]);
  expect((await plugin.memento("status")).stdout).toMatch(/Plugin +removed, so nothing/);

  plugin.setEnabled(true);
  await plugin.run("hook session-start", { session_id: "next" });
  await box.idle();
  expect(box.lines()).toEqual([]);

  await box.install();
  expect(Object.keys(plugin.settings.hooks)).toContain("SessionEnd");
  expect((await box.json(["status"])).plugin).toContain("leaves the work");
});

test("beside install.sh each skill is there once, whichever comes or goes", async () => {
  const { box, plugin } = withPlugin();
  const copies = () => filesUnder(box.claudeFolder).filter((name) => /^(?:skills|agents)\//.test(name));
  const startSession = async () => {
    await box.exec(join(box.home, ".local/bin/memento"), ["hook", "session-start"], { input: '{"session_id":"a"}' });
    await box.idle();
  };
  await box.install();
  expect([copies(), await doctor(plugin, "skills")]).toMatchObject([[], [{ detail: "from the plugin" }]]);

  plugin.setEnabled(false);
  await startSession();
  expect(copies()).toHaveLength(6);

  const edited = box.write(join(box.claudeFolder, "skills/memento/SKILL.md"), "My own words.\n");
  plugin.setEnabled(true);
  await startSession();
  expect([copies(), box.read(edited)]).toEqual([["skills/memento/SKILL.md"], "My own words.\n"]);
  expect(existsSync(join(box.claudeFolder, "skills/inception"))).toBe(false);
});

test("the plugin's warm path is one hook that calls its own server, and tool calls keep their watch list", async () => {
  const { box, plugin } = withPlugin();
  box.write(join(box.bin, "claude"), "#!/bin/sh\necho 2.1.358\n");
  chmodSync(join(box.bin, "claude"), 0o755);
  await plugin.setUp();
  const session = { session_id: "warm", cwd: box.repository("a"), prompt: "Why is the cart total summed in cents?" };
  const note = cartDraft();
  await box.json(["save"], { input: JSON.stringify({ notes: [note] }), cwd: session.cwd });

  expect((await plugin.memento("install", "--warm")).stdout).toContain("If you remove the plugin");
  expect(plugin.settings.hooks).toEqual({
    UserPromptSubmit: [{ hooks: [expect.objectContaining({ type: "mcp_tool", server: "plugin:memento:memento" })] }],
  });
  expect(filesUnder(box.claudeFolder)).toEqual(["settings.json"]);
  expect(await doctor(plugin, "hooks")).toMatchObject([{ level: "ok", detail: "from the plugin" }]);
  expect((await plugin.run("hook prompt", session)).stdout).toBe("");
  const { content } = await (await plugin.connect()).callTool({ name: "memento_hook", arguments: session });
  expect(content[0].text).toContain(note.title);
  await until(() => filesUnder(join(box.state, "watch")).includes("warm."));
  await plugin.run("hook session-end", sessionIn(box, "b"));
  await until(() => box.lines().length > 0);

  await plugin.memento("install", "--recall");
  expect(plugin.settings).not.toHaveProperty("hooks");
  expect((await plugin.run("hook prompt", { ...session, session_id: "cold" })).stdout).toContain(note.title);

  await plugin.memento("install", "--warm");
  await box.install();
  expect(plugin.settings.hooks.UserPromptSubmit).toMatchObject([{ hooks: [{ server: "memento" }] }]);
});

test("the command of a plugin that is enabled in one project registers no hooks for the others", async () => {
  const { box, plugin } = withPlugin();
  await plugin.setUp();
  plugin.setEnabled(false);
  const list = { version: 2, plugins: { "memento@memento": [{ scope: "local", projectPath: box.repository("a") }] } };
  box.write(join(box.claudeFolder, "plugins/installed_plugins.json"), JSON.stringify(list));

  expect((await plugin.memento("install")).code).toBe(0);

  expect(plugin.settings).not.toHaveProperty("hooks");
  expect(await doctor(plugin, "hooks")).toMatchObject([{ detail: "the plugin is not enabled here" }]);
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
