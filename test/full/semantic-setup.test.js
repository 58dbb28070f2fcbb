import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadReranker } from "../../src/semantic/reranker.js";
import { loadRuntime } from "../../src/semantic/runtime.js";
import { RecallSandbox, WEBHOOK } from "../support/recall.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";
import { downloads, lendDownloads, turnSemanticOn } from "../support/semantic.js";

const EMBEDDER = "Xenova--all-MiniLM-L6-v2";

test("the graph built from the cross-encoder's weights scores an answer far above a passage on the same topic", async () => {
  const { runtime, models } = downloads();
  const judge = await loadReranker(loadRuntime(runtime), join(models, "cross-encoder--ms-marco-MiniLM-L6-v2"));
  const question = "How many people live in Lisbon?";
  expect(await judge(question, "Lisbon has a population of about 550,000 inhabitants.")).toBeGreaterThan(5);
  expect(await judge(question, "Lisbon is known for its trams and its tiles.")).toBeLessThan(0);
  expect(await judge(question, "word ".repeat(5000))).toBeLessThan(-5);
});

test("on moves the hooks to the warm path, off moves them back, and uninstall leaves only the vault", async () => {
  const box = new Sandbox();
  box.write(join(box.bin, "claude"), '#!/bin/sh\necho "2.1.358 (Claude Code)"\n', { mode: 0o755 });
  const promptHook = () =>
    JSON.parse(box.read(join(box.claudeFolder, "settings.json"))).hooks.UserPromptSubmit[0].hooks[0];
  await box.install();

  expect(await turnSemanticOn(box)).toMatchObject({ enabled: true, warnings: [] });
  expect(promptHook().type).toBe("mcp_tool");
  expect(await box.json(["semantic", "off"])).toEqual({ enabled: false });
  expect(promptHook().type).toBe("command");
  expect(existsSync(join(box.home, ".cache/memento/vectors"))).toBe(false);

  await box.json(["semantic", "on"]);
  expect((await box.json(["uninstall", "--yes"])).remarks.join()).not.toContain("MEMENTO_VAULT_PATH");
  expect(filesUnder(box.home).filter((path) => !path.startsWith("memento/"))).toEqual([]);
});

test("with the plugin alone, on adds one hook that calls the plugin's server, and off takes it away", async () => {
  const box = new Sandbox();
  box.write(join(box.bin, "claude"), '#!/bin/sh\necho "2.1.358 (Claude Code)"\n', { mode: 0o755 });
  const plain = { enabledPlugins: { "memento@memento": true } };
  const file = box.write(join(box.claudeFolder, "settings.json"), JSON.stringify(plain));
  await box.run(["install", "--plugin"]);

  expect((await turnSemanticOn(box)).warnings).toEqual([expect.stringContaining("If you remove the plugin")]);
  expect(JSON.parse(box.read(file)).hooks).toEqual({
    UserPromptSubmit: [{ hooks: [expect.objectContaining({ server: "plugin:memento:memento" })] }],
  });
  await box.json(["semantic", "off"]);
  expect(JSON.parse(box.read(file))).toEqual(plain);
});

test("a model comes from a folder, and without the re-ranker it warns and succeeds", async () => {
  const box = new RecallSandbox({ semantic_model: "~/my model", semantic_reranker: "~/nothing" });
  lendDownloads(box.home, { withModels: false });
  cpSync(join(downloads().models, EMBEDDER), join(box.home, "my model"), { recursive: true });
  box.note("webhook", WEBHOOK);

  const { code, stderr } = await box.run(["semantic", "on"]);

  expect([code, stderr]).toEqual([0, expect.stringContaining("without the re-ranker")]);
  expect(await box.search("payment provider")).toEqual(["notes/webhook"]);
});

test("a model that does not run leaves semantic search off", async () => {
  const box = new Sandbox({ semantic_model: "~/model" });
  lendDownloads(box.home, { withModels: false });
  cpSync(join(downloads().models, EMBEDDER), join(box.home, "model"), { recursive: true });
  box.write(join(box.home, "model/model.onnx"), "not a model");

  expect(await box.run(["semantic", "on"])).toMatchObject({
    code: 1,
    stderr: expect.stringMatching(/does not run.*\n$/),
  });
  expect(box.read(box.settingsFile)).not.toContain("semantic_search");
});

test("doctor tells a working model from a deleted one", async () => {
  const box = new RecallSandbox();
  const finding = async () => (await box.run(["doctor"])).stdout.split("\n").find((line) => line.includes("semantic"));
  await turnSemanticOn(box);
  expect(await finding()).toContain("Xenova/all-MiniLM-L6-v2, cross-encoder/");
  rmSync(join(box.home, ".cache/memento"), { recursive: true });
  expect(await finding()).toContain("is missing");
});
