import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { expect, test } from "vitest";
import { readSettings, usableSettings } from "../../src/config/read-settings.js";
import { filesUnder, Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartSession } from "../support/transcript.js";

// @module-tag slow

function reader() {
  const box = new Sandbox();
  const write = (text, number) => box.write(join(box.home, `${number}.yml`), text);
  return (...texts) => usableSettings(texts.map(write), box.home);
}

test("keys and choices are understood in any letter case, with hyphens or without", { tags: "quick" }, () => {
  const read = reader();
  const text = `Exclude: [~/clients]\nLLM-Backend: Offline\ninceptionBackend: Anthropic_API\nsearch backend: QMD
Extra_Vaults: [{Path: ~/Team, Recall: Yes}]\nAgent-Model: Opus\n`;
  expect(read(text)).toMatchObject({
    exclude: ["~/clients"],
    llm_backend: "offline",
    inception_backend: "anthropic-api",
    search_backend: "local",
    extra_vaults: [{ path: "~/Team", recall: true }],
    llm_model: "Opus",
    unreadable: undefined,
  });
  expect(read("llm_backend: None").llm_backend).toBe("offline");
  expect(read("# Mine\rllm_backend: offline\r").llm_backend).toBe("offline");
});

test("a mistake makes jobs wait if it may concern a setting that keeps data back, and only then", {
  tags: "quick",
}, () => {
  const read = reader();
  const cases = {
    llm_backend: [
      "llm_backend: ofline",
      "llm_backend: off",
      "llm_bakend: offline",
      "backend: codex",
      "offline: true",
      "llm:\n  backend: codex",
      "llm_backend:offline",
      "llm_backend = offline",
      "llm_model: haiku\n  llm_backend: offline",
      "llm_backend: offline\nLLM_BACKEND: claude",
    ],
    exclude: [
      "excludes: [~/a]",
      "excluded_folders: [~/a]",
      "capture:\n  exclude: [~/a]",
      "tag_aliases:\n  k8s: kube\n  exclude: ~/a",
      "exclude ~/a",
      "exclude: [~/a, ~/b",
      "exclude:\n~/a",
      "exclude:\n  ~/a\n  ~/b",
      "exclude:\n  -~/a",
      "exclude: [$HOME/a]",
      "exclude: [~/a, {b: c}]",
      "exclude: [~/a]\nexclude: [~/b]",
      "<<<<<<< HEAD\nllm_model: opus",
      "format: 2",
    ],
    inception_exclude_tags: ["inception_exclude_tag: [health]"],
    conversation_retention_days: ["conversation_retention_days: forever"],
    auto_sync: ["auto_sync: false\nauto_sync: true"],
  };
  for (const [key, texts] of Object.entries(cases))
    for (const text of texts) expect(read(text).unreadable?.keys, text).toContain(key);

  const harmless = [
    "llm_model: [broken",
    "recall_max_notes: many",
    "mystery: 1",
    "auto_sync: maybe",
    "inception_parallel: 4",
    "exclude:\n# none yet",
    "exclude: ~/a, ~/b",
    "exclude: [~/a]\nExclude: [~/a]",
    "---\nexclude: [**/secret]\n---\n",
  ];
  for (const text of harmless) expect(read(text).unreadable, text).toBeUndefined();
  expect(read("llm_backend: gemini", "llm_backend: offline").unreadable).toBeUndefined();
  expect(read("llm_backend: claude", "llm_backend: ofline").unreadable.keys).toEqual(["llm_backend"]);
});

test("a file that cannot be read is not taken for a missing one", { tags: "quick" }, () => {
  const { home } = new Sandbox();
  mkdirSync(join(home, "folder.yml"));
  symlinkSync("/not/mounted", join(home, "link.yml"));
  const keysOf = (name) => readSettings([join(home, name)]).problems.flatMap(({ unreadable }) => unreadable);
  for (const name of ["folder.yml", "link.yml"]) expect(keysOf(name)).toContain("exclude");
  expect(keysOf("missing.yml")).toEqual([]);
});

test("property: no slip of one key in the line for the back end sends a session", { tags: "quick" }, () => {
  const read = reader();
  const line = "llm_backend: offline";
  const typed = fc.constantFrom("", ..."aZ_- \t:,[]{\"'*&!|>%@");
  fc.assert(
    fc.property(fc.nat(line.length - 1), fc.nat(1), typed, (at, removed, added) => {
      const settings = read(
        `llm_model: haiku\n${line.slice(0, at)}${added}${line.slice(at + removed)}\nauto_commit: no\n`,
      );
      expect(settings.unreadable !== undefined || settings.llm_backend === "offline").toBe(true);
    }),
    { numRuns: 200 },
  );
});

test("config set takes any spelling, and replaces the line that was meant", { tags: "quick" }, async () => {
  const box = new Sandbox();
  box.write(box.settingsFile, "LLM-Backend: ofline # mine\n");
  expect((await box.json(["config", "set", "LLM_BACKEND", "Offline"])).value).toBe("offline");
  expect(box.read(box.settingsFile)).toBe("llm_backend: offline # mine\n");
});

test("while the settings are unreadable nothing leaves and the user is told; then the jobs run as the settings say", async () => {
  const box = new Sandbox();
  const modelCalls = scriptClaude(box, {});
  const remote = join(box.root, "remote.git");
  box.git(["init", "--bare", remote], box.root);
  await box.install();
  await box.json(["sync", "--remote", remote]);
  await box.json(["new", "Not pushed yet", "--stdin"], { input: "It waits." });
  const pushed = box.git(["rev-parse", "--all"], remote);
  const [kept, secret] = [cartSession(), cartSession({ cwd: "/srv/clients/acme" })];
  const mended = "auto_sync: true\nvault_path: ~/other\nexclude: [/srv/clients]\nllm_backend: offline\n";
  box.write(box.settingsFile, mended.replace(/: (?=[~[o])/g, " = "));

  for (const session of [kept, secret]) await box.endSession(session);
  const { stdout } = await box.hook("session-start", { session_id: "next", cwd: box.home });
  await box.idle();

  const told = expect.stringMatching(/line 2: vault_path is not valid YAML.*Jobs wait/s);
  expect(JSON.parse(stdout)).toEqual({ systemMessage: told });
  expect(await box.run(["status"])).toMatchObject({ stdout: told });
  expect(await box.run(["doctor"])).toMatchObject({ code: 1, stdout: told });
  expect(await box.run(["work"])).toMatchObject({ stderr: told });
  for (const args of [["sync"], ["capture", box.store(secret)], ["import", "--yes"], ["inception"]])
    expect(await box.run(args), args[0]).toMatchObject({ code: 1, stderr: told });
  expect([box.lines(), box.git(["rev-parse", "--all"], remote)]).toEqual([[], pushed]);
  expect(filesUnder(join(box.state, "queue"))).toHaveLength(2);

  box.write(box.settingsFile, mended);
  await box.json(["work"]);

  expect(box.lines()).toEqual([]);
  box.vault = join(box.home, "other");
  expect(box.lines()).toEqual([expect.stringContaining(kept.id)]);
  expect([box.notes().map(({ source }) => source), modelCalls()]).toEqual([["offline"], []]);
});
