// @module-tag slow
import { join } from "node:path";
import { expect, test } from "vitest";
import { inBatches } from "../../src/backfill/batches.js";
import { loadContext } from "../../src/config/context.js";
import { routeKeys } from "../../src/habits/due.js";
import { patternModels } from "../../src/inception/pattern-models.js";
import { chooseBackend } from "../../src/llm/backend.js";
import { followRoute } from "../../src/llm/follow-route.js";
import { routeOf } from "../../src/llm/route.js";
import { hasAnyModel } from "../../src/llm/vendors.js";
import { markRoute, readRouteMark } from "../../src/queue/route-marks.js";
import { JobModels } from "../../src/worker/job-models.js";
import { sessionOf } from "../support/coding-agents.js";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { ENTER, onTerminal } from "../support/terminal.js";

function withBothPrograms(settings) {
  const box = new Sandbox(settings);
  box.write(join(box.bin, "codex"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  return { box, calls: scriptClaude(box, { notes: [] }, { habits: true }) };
}

test.for([
  [{}, { agent: "codex" }, "codex"],
  [{}, { agent: "gemini" }, "offline"],
  [{}, { agent: "codex", modelProvider: "openai" }, "codex"],
  [{}, { agent: "codex", modelProvider: "ollama" }, "offline"],
  [{}, { agent: "of-a-later-release" }, "offline"],
  [{ llm_backend: "claude" }, { agent: "codex" }, "codex"],
  [{ llm_backend: "anthropic-api" }, { agent: "gemini" }, "offline"],
  [{ llm_backend: "codex" }, { agent: "gemini" }, "offline"],
  [{ llm_backend: "codex" }, {}, "codex"],
  [{ llm_backend: "codex" }, { agent: "codex", modelProvider: "openai" }, "codex"],
  [{ llm_backend: "codex" }, { agent: "codex", modelProvider: "ollama" }, "offline"],
  [{ llm_backend: "codex", cross_vendor_agents: ["codex"] }, { agent: "codex", modelProvider: "ollama" }, "codex"],
  [{ llm_backend: "offline" }, { agent: "codex" }, "offline"],
  [{ cross_vendor_agents: ["codex"] }, { agent: "codex" }, "claude"],
  [{ cross_vendor_agents: ["codex"] }, { agent: "gemini" }, "offline"],
])("with %j, a session of %j goes to %s", { tags: "quick" }, async ([settings, origin, backend]) => {
  const { box } = withBothPrograms(settings);
  const routed = await followRoute(await loadContext(box.env), { ...routeOf(box.env), ...origin }, false);
  expect(chooseBackend(routed).name).toBe(backend);
});

test("habits, triggers and patterns mix two agents' sessions only by agreement", { tags: "quick" }, async () => {
  const { box } = withBothPrograms();
  const routes = { a: routeOf(box.env), b: { ...routeOf(box.env), agent: "gemini" } };
  const groupsIn = async () => {
    const context = await loadContext(box.env);
    for (const [id, route] of Object.entries(routes)) markRoute(context.folders, id, { route });
    const cluster = { notes: ["a", "b"].map((sessionId) => ({ note: { sessionId } })) };
    const outcome = (routing) =>
      patternModels(
        context,
        routing,
      )(cluster).then(
        ({ backend }) => backend,
        ({ code }) => code,
      );
    return [
      new Set(Object.values(routes).map(routeKeys(context))).size,
      inBatches(context, [{ session: "a" }, { session: "b" }]).length,
      await outcome({}),
      await outcome({ reroute: true }),
    ];
  };
  expect(await groupsIn()).toEqual([2, 2, "other-route", "other-route"]);
  box.configure({ cross_vendor_agents: ["gemini"] });
  expect(await groupsIn()).toEqual([1, 1, "claude", "claude"]);
});

test("a local model's Codex session shares no call with OpenAI's, whatever the back end", {
  tags: "quick",
}, async () => {
  const { box } = withBothPrograms({ llm_backend: "codex" });
  const context = await loadContext(box.env);
  const route = { ...routeOf(box.env), agent: "codex" };
  const [cloud, local] = ["openai", "ollama"].map((modelProvider) => ({ ...route, modelProvider }));
  // A session's start can come before its transcript names the provider.
  markRoute(context.folders, "local", { route, place: "seen" });
  await new JobModels(context, false).open(context, { sessionId: "local", transcript: "gone.jsonl", via: local });
  expect(readRouteMark(context.folders, "local").route.modelProvider).toBe("ollama");

  expect(new Set([cloud, local].map(routeKeys(context))).size).toBe(2);
  const cluster = { notes: [{ note: { sessionId: "local" } }] };
  for (const routing of [{}, { reroute: true }])
    await expect(patternModels(context, routing)(cluster)).rejects.toMatchObject({ code: "other-route" });
});

test("without claude, the work after a capture has a model once Codex is served", async () => {
  const box = new Sandbox();
  box.write(join(box.bin, "codex"), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  const hasModel = async () => hasAnyModel(await loadContext(box.env));
  await box.install("--agent", "gemini");
  expect(await hasModel()).toBe(false);
  await box.install("--agent", "codex");
  expect(await hasModel()).toBe(true);
  box.configure({ llm_backend: "offline" });
  expect(await hasModel()).toBe(false);
});

test("--yes is no agreement: Gemini sessions get lines, notes and facts, and Claude hears nothing", async () => {
  const { box, calls } = withBothPrograms();
  const shop = box.repository("shop");
  const { remarks } = await box.install("--agent", "gemini");
  expect(remarks.join()).toContain('get notes without a model. `memento config set cross_vendor_agents "[gemini]"`');
  const sessions = ["cents", "pence", "yen"].map((unit) =>
    sessionOf(box, "gemini", shop, { prompt: `We decided to keep totals in ${unit}. Always run the linter first.` }),
  );
  await sessions[0].fire("stop");
  await sessions[0].fire("end");
  await box.json(["import", "--from", "gemini", "--yes"]);
  // A hook that was copied from Claude Code's settings names no agent.
  await box.hook("session-end", { session_id: sessions[1].id, transcript_path: sessions[1].path, cwd: shop });
  await box.idle();
  expect(await box.json(["capture", sessions[2].path, "--redo"])).toMatchObject({ backend: "offline" });
  expect([calls(), box.lines().length, box.notes()[0].source]).toEqual([[], 3, "offline"]);
  expect(box.read("memory.md")).toContain("linter");

  box.configure({ cross_vendor_agents: ["gemini"] });
  await sessionOf(box, "gemini", shop).fire("end");
  expect(calls()[0].prompt).toContain("integer cents");
  expect(calls()[0].prompt).not.toContain("Fridays");
});

test("a terminal is offered each agent once, and asked about vendors; a script gets a hint", async () => {
  const { box } = withBothPrograms();
  box.write(join(box.home, ".gemini/settings.json"), "{}");
  const { remarks } = await box.install("--no-allow-tools");
  expect(remarks.join()).toMatch(/install --agent codex.*install --agent gemini/);

  await onTerminal(
    box,
    ["install"],
    [
      [/Codex is here too/, ENTER],
      [/Gemini CLI is here too/, "n"],
      [/Codex sessions to Anthropic/, ENTER],
    ],
  );
  expect(box.read(join(box.home, ".codex/hooks.json"))).toContain("hook prompt codex");
  expect(box.read(join(box.home, ".gemini/settings.json"))).toBe("{}");
  expect((await onTerminal(box, ["install"], [])).screen).toContain("up to date");

  const { screen } = await onTerminal(
    box,
    ["install", "--agent", "gemini"],
    [[/Gemini CLI sessions to Anthropic/, "y"]],
  );
  expect(screen).toContain("Sessions of Gemini CLI are distilled by claude.");
  expect((await loadContext(box.env)).settings.cross_vendor_agents).toEqual(["gemini"]);
});
