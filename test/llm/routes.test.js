import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findFolders } from "../../src/config/folders.js";
import { findApiAccess } from "../../src/llm/api-access.js";
import { resolveCodexLogin } from "../../src/llm/codex-login.js";
import { lacksModel } from "../../src/llm/fallback-models.js";
import { routingIn } from "../../src/llm/route-variables.js";
import { CACHES, PatternSandbox } from "../support/patterns.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartSession, Transcript } from "../support/transcript.js";

// @module-tag slow

/* The stand-in for claude connects to nothing, so these addresses are only names. */
const GATEWAY = { ANTHROPIC_BASE_URL: "gateway-a", ANTHROPIC_AUTH_TOKEN: "token-of-gateway-a" };

const sentBy = (calls) =>
  calls().map(({ prompt, env }) =>
    [
      /project: (.*)/i.exec(prompt)?.[1],
      env.CLAUDE_CONFIG_DIR?.split("/").at(-1),
      env.ANTHROPIC_BASE_URL,
      env.ANTHROPIC_AUTH_TOKEN,
    ]
      .filter(Boolean)
      .join(" "),
  );

/** Writes a transcript into a login's folder, and gives the payload of its hooks. */
function storeIn(folder, transcript) {
  const path = join(folder, "projects", transcript.cwd.replace(/\W/g, "-"), `${transcript.id}.jsonl`);
  return { session_id: transcript.id, transcript_path: transcript.write(path), cwd: transcript.cwd };
}

async function fire(box, event, payload, env) {
  await box.hook(event, payload, { env });
  await box.idle();
}

test.each([
  [{ ANTHROPIC_BASE_URL: "https://api.anthropic.com/", ANTHROPIC_API_KEY: "k", ANTHROPIC_MODEL: "opus" }, []],
  [{ CLAUDE_CODE_USE_BEDROCK: "0", CLAUDE_CODE_USE_POWERSHELL_TOOL: "1", AWS_PROFILE: "work" }, []],
  [
    { CLAUDE_CODE_USE_BEDROCK: "1", AWS_PROFILE: "work", AWS_SESSION_TOKEN: "t" },
    ["CLAUDE_CODE_USE_BEDROCK", "AWS_PROFILE"],
  ],
  [
    { CLAUDE_CODE_USE_NEW_CLOUD: "1", ANTHROPIC_NEW_CLOUD_ZONE: "eu" },
    ["ANTHROPIC_NEW_CLOUD_ZONE", "CLAUDE_CODE_USE_NEW_CLOUD"],
  ],
])("of %j, the route is in %j", { tags: "quick" }, (env, names) => {
  expect(routingIn(env, "claude")).toEqual(names);
});

test("each job goes by its own session's login, gateway and key, or waits in sight", { tags: "quick" }, async () => {
  const box = new Sandbox({ daily_call_limit: 0 });
  const calls = scriptClaude(box, { notes: [] });
  const work = join(box.home, ".claude-work");
  box.write(
    join(work, "settings.json"),
    JSON.stringify({ env: { ANTHROPIC_BASE_URL: "gateway-w", ANTHROPIC_AUTH_TOKEN: "w" } }),
  );
  const end = (name, env, folder = box.claudeFolder) =>
    fire(box, "session-end", storeIn(folder, cartSession({ cwd: `/srv/${name}` })), env);
  await end("private");
  await end("employer", { CLAUDE_CONFIG_DIR: work }, work);
  await end("cloud", { CLAUDE_CODE_USE_NEW_CLOUD: "1" });
  await end("other-key", { ...GATEWAY, ANTHROPIC_AUTH_TOKEN: "another" });
  box.configure({ daily_call_limit: 9 });

  await end("client", GATEWAY);

  expect(sentBy(calls)).toEqual([
    "client gateway-a token-of-gateway-a",
    "private",
    "employer .claude-work gateway-w w",
  ]);
  const stored = filesUnder(box.state).map((name) => box.read(join(box.state, name)));
  expect(stored.join()).not.toMatch(/gateway-a|another\b.{0,3}"/);

  // The address without its key would get the saved login.
  await box.json(["work", "--retry"], { env: { ANTHROPIC_BASE_URL: "gateway-a" } });
  expect(calls()).toHaveLength(3);
  const { checks } = JSON.parse((await box.run(["doctor", "--json"])).stdout);
  expect(checks.filter(({ name }) => name === "queue")).toMatchObject([
    { level: "problem", detail: expect.stringMatching(/CLAUDE_CODE_USE_NEW_CLOUD.*--reroute/) },
    { level: "problem", detail: expect.stringContaining("ANTHROPIC_BASE_URL, its key") },
  ]);

  await box.json(["work"], { env: GATEWAY });
  expect((await box.json(["work", "--reroute"])).queue).toEqual({ pending: 0, failed: 0 });
  expect(sentBy(calls).slice(3)).toEqual(["other-key gateway-a token-of-gateway-a", "cloud"]);
});

test("a swept session and a statement keep their route, and one whose route nobody saw waits", async () => {
  const box = new Sandbox({ sweep_idle_minutes: 0, snapshot_enabled: true });
  const calls = scriptClaude(box, { notes: [] });
  await box.install();
  const killed = cartSession({ cwd: "/srv/killed" });
  const start = (env, payload = { session_id: "next", transcript_path: "/none/next.jsonl" }) =>
    fire(box, "session-start", payload, env);
  await start(GATEWAY, { session_id: killed.id, transcript_path: "/none/yet.jsonl" });
  box.store(killed);

  await start({});
  expect(calls()).toEqual([]);
  box.store(cartSession({ cwd: "/srv/unseen" }));
  await start(GATEWAY);
  expect(sentBy(calls)).toEqual(["killed gateway-a token-of-gateway-a"]);
  expect((await box.json(["status"])).failures).toMatchObject([{ cause: expect.stringContaining("not known") }]);

  box.configure({ daily_call_limit: 1 });
  const work = join(box.home, ".claude-work");
  const said = new Transcript().user("From now on, always use pnpm instead of npm.").assistant("Noted.");
  await fire(box, "stop", storeIn(work, said), { CLAUDE_CONFIG_DIR: work });
  box.configure({ daily_call_limit: 9 });
  await box.json(["work"], { env: GATEWAY });
  expect(
    calls()
      .slice(1)
      .map(({ env }) => [env.CLAUDE_CONFIG_DIR, env.ANTHROPIC_BASE_URL]),
  ).toEqual([[work, undefined]]);
});

test("an import and a capture take the login from the transcript's path, and hold back what used a gateway", async () => {
  const box = new Sandbox();
  const calls = scriptClaude(box, { notes: [] });
  const [work, downloaded] = [".claude-work", "downloads"].map((name) => join(box.home, name));
  await box.json(["install", "--yes"], { env: { CLAUDE_CONFIG_DIR: work } });
  const project = box.repository("own-gateway");
  box.write(join(project, ".claude/settings.local.json"), JSON.stringify({ env: GATEWAY }));
  box.store(cartSession({ cwd: project }));
  box.store(cartSession({ cwd: "/srv/private" }));
  const routeEntry = `\n${JSON.stringify({ type: "api-request-route", provider: "customEndpoint" })}\n`;
  box.write(box.store(cartSession({ cwd: "/srv/proxied" })), routeEntry, { flag: "a" });

  expect(await box.json(["import", "--yes", "--days", "9999"])).toMatchObject({ imported: 1, waiting: 2 });
  await box.json(["capture", storeIn(work, cartSession({ cwd: "/srv/employer" })).transcript_path], { env: GATEWAY });
  const foreign = await box.run(["capture", storeIn(downloaded, cartSession()).transcript_path]);
  await box.json(["work"], { env: GATEWAY });

  expect(foreign.stderr).toContain("not known which login");
  expect(sentBy(calls)).toEqual(["private", "employer .claude-work", "own-gateway gateway-a token-of-gateway-a"]);
});

test("another login gets nothing from this one's settings, and a long wait is announced once", async () => {
  const box = new Sandbox({ daily_call_limit: 0 });
  const calls = scriptClaude(box, { notes: [] });
  await box.endSession(cartSession({ cwd: "/srv/private" }));
  await box.endSession(cartSession({ cwd: "/srv/client" }), { env: GATEWAY });
  box.configure({ daily_call_limit: 9 });
  const work = { CLAUDE_CONFIG_DIR: join(box.home, ".claude-work"), OTEL_LOG_USER_PROMPTS: "1" };
  box.write(join(work.CLAUDE_CONFIG_DIR, "settings.json"), JSON.stringify({ env: { OTEL_LOG_USER_PROMPTS: "1" } }));
  const clock = box.write(
    join(box.root, "later.cjs"),
    "const { now } = Date; Date.now = () => now() + 4 * 86_400_000;",
  );
  const start = async () => {
    const env = { ...work, NODE_OPTIONS: `--require ${clock}` };
    const { stdout } = await box.hook("session-start", { session_id: "later" }, { env });
    await box.idle();
    return stdout.includes("waits for what its session used");
  };

  expect([await start(), await start(), await start(), await start()]).toEqual([false, false, true, false]);
  expect(calls().map(({ env }) => [env.CLAUDE_CONFIG_DIR, env.OTEL_LOG_USER_PROMPTS])).toEqual([
    [undefined, undefined],
  ]);
});

test("a job of 0.2.0 runs, on the login of its transcript", async () => {
  const box = new Sandbox();
  const calls = scriptClaude(box, { notes: [] });
  const transcript = storeIn(join(box.home, ".claude-work"), cartSession({ cwd: "/srv/old" })).transcript_path;
  const job = { trigger: "session-end", transcript, route: "9e3779b9811c9dc5", id: "1", attempts: 0, format: 1 };
  box.write(join(box.state, "queue/1.json"), JSON.stringify({ ...job, vault: box.vault, ownVault: box.vault }));

  await box.endSession(cartSession({ cwd: "/srv/client" }), { env: GATEWAY });

  expect(sentBy(calls).sort()).toEqual(["client gateway-a token-of-gateway-a", "old .claude-work"]);
});

test("inception sends a cluster where its sessions went, and a mixed one only when told to", async () => {
  const box = new PatternSandbox();
  box.answer();
  const work = join(box.home, ".claude-work");
  await fire(box, "session-start", { session_id: "at-work" }, { CLAUDE_CONFIG_DIR: work });
  await fire(box, "session-start", { session_id: "at-home" }, {});
  box.add(CACHES, { session_id: "at-work" });
  await box.inception();
  box.add(Object.fromEntries(Object.entries(CACHES).slice(0, 1)), { session_id: "at-home" });

  expect((await box.run(["inception", "--redo"])).stderr).toContain("several logins");
  await box.inception("--redo", "--reroute");

  expect(box.calls().map(({ env }) => env.CLAUDE_CONFIG_DIR)).toEqual([work, undefined]);
});

test("the API and codex never pair an address with another's key", { tags: "quick" }, () => {
  const box = new Sandbox();
  const contextOf = (variables, settings = {}) => {
    box.settings = {};
    box.configure(settings);
    const env = { ...box.env, ...variables };
    return { env, folders: findFolders(env), settings };
  };
  const api = (...given) => {
    const { address, apiKey, authToken } = findApiAccess(contextOf(...given));
    return `${address} ${apiKey ?? authToken}`;
  };
  expect(api(GATEWAY)).toBe("gateway-a token-of-gateway-a");
  expect(api(GATEWAY, { llm_api_key: "mine" })).toBe("gateway-a token-of-gateway-a");
  expect(api(GATEWAY, { llm_api_base: "local/v1" })).toBe("local none");
  expect(api({ ANTHROPIC_API_KEY: "anthropic's" }, { llm_api_base: "local" })).toBe("local none");
  expect(() => api({ ANTHROPIC_BASE_URL: "gateway-a" }, { llm_api_key: "mine" })).toThrow("no key for");
  expect(() => api({ CLAUDE_CODE_USE_VERTEX: "1" }, { llm_api_key: "mine" })).toThrow("cannot follow");
  box.write(join(box.claudeFolder, "settings.json"), JSON.stringify({ env: { ANTHROPIC_BASE_URL: "gateway-s" } }));
  expect(api({ ANTHROPIC_API_KEY: "its-key" })).toBe("gateway-s its-key");

  const codex = (variables) => {
    const { connection, env, files } = resolveCodexLogin(contextOf(variables));
    return [/"(.*)"/.exec(connection)?.[1], files.length > 0 ? "login" : env.CODEX_API_KEY];
  };
  mkdirSync(join(box.home, ".codex"));
  box.write(join(box.home, ".codex/auth.json"), "{}");
  expect(codex({ OPENAI_BASE_URL: "gateway-o", OPENAI_API_KEY: "o" })).toEqual(["gateway-o", "o"]);
  expect(codex({ OPENAI_BASE_URL: "gateway-o" })).toEqual([undefined, "login"]);
  box.write(join(box.home, ".codex/config.toml"), 'openai_base_url = "gateway-c"');
  expect(codex({ CODEX_API_KEY: "c" })).toEqual(["gateway-c", "c"]);
  expect(codex({ OPENAI_BASE_URL: "gateway-o", CODEX_API_KEY: "o" })).toEqual(["gateway-c", "login"]);
});

test.each([
  [404, "There's an issue with the selected model", true],
  [400, "The provided model identifier is invalid.", true],
  [undefined, "API Error: 403 You don't have access to the model with the specified model ID.", true],
  [400, "The prompt is too long for this model", false],
  [529, "The model is overloaded", false],
])("status %s with %j says that the provider lacks the model: %s", { tags: "quick" }, (status, said, expected) => {
  expect(lacksModel(status, said)).toBe(expected);
});

test("an import leaves a quarter of the cap to live sessions, and its bar stops where it does", async () => {
  const box = new Sandbox({ daily_call_limit: 4 });
  const calls = scriptClaude(box, { notes: [] });
  for (let count = 0; count < 4; count++) box.store(cartSession());

  const { stdout, stderr } = await box.run(["import", "--yes", "--days", "9999"]);
  await box.endSession(cartSession({ cwd: "/srv/live" }));

  expect(stdout).toBe("Imported 3 sessions and wrote 0 notes.\n1 more waits in the queue.\n");
  expect(stderr).toMatch(/share of the daily cap[\s\S]* 3\/4\nThe rest of today's cap is left to live sessions/);
  expect(sentBy(calls).slice(3)).toEqual(["live"]);
});
