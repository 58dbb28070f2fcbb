import { mkdirSync, rmSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { loadContext } from "../../src/config/context.js";
import { checkSessions } from "../../src/setup/doctor/session-checks.js";
import { checkVault } from "../../src/setup/doctor/vault-checks.js";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";

test("doctor sees what would stop a capture before any job has stalled", async () => {
  const box = new Sandbox();
  scriptClaude(box, { notes: [] });
  await box.install();
  const file = join(box.claudeFolder, "settings.json");
  const installed = JSON.parse(box.read(file));
  const found = async (check, shell = {}, env = {}) => {
    box.write(file, JSON.stringify({ ...installed, env }));
    const findings = await check(await loadContext({ ...box.env, ...shell }));
    return findings.map(({ level, detail }) => `${level}: ${detail}`).join("\n");
  };

  const scrub = { CLAUDE_CODE_SUBPROCESS_ENV_SCRUB: "1" };
  const gateway = { ANTHROPIC_BASE_URL: "gateway-a", ANTHROPIC_AUTH_TOKEN: "a" };
  const bedrock = { CLAUDE_CODE_USE_BEDROCK: "1", AWS_PROFILE: "work" };
  expect(await found(checkSessions, gateway, scrub)).toMatch(/^problem: .*hides the key/);
  expect(await found(checkSessions, { ...bedrock, AWS_BEARER_TOKEN_BEDROCK: "a" }, scrub)).toMatch(/hides the key/);
  expect(await found(checkSessions, scrub, gateway)).toBe("");
  expect(await found(checkSessions, bedrock, scrub)).toBe("");
  expect(await found(checkSessions, { ANTHROPIC_API_KEY: "a" }, scrub)).toBe("");
  expect(await found(checkSessions, {}, { MEMENTO_VAULT_PATH: join(box.root, "gone") })).toMatch(/^problem: .*missing/);
  expect(await found(checkSessions, {}, { MEMENTO_DISABLE: "0" })).toBe("");
  expect(await found(checkSessions, {}, { MEMENTO_DISABLE: "1" })).toMatch(/^note: capture is disabled/);
  expect((await box.run(["doctor"])).stdout).toMatch(
    /MEMENTO_DISABLE in ~.*settings\.json[\s\S]*see the lines marked !/,
  );

  const [notes, drive] = [join(box.vault, "notes"), join(box.root, "drive")];
  rmSync(notes, { recursive: true, force: true });
  expect(await found(checkVault)).toMatch(/^ok/);
  symlinkSync(drive, notes);
  expect(await found(checkVault)).toMatch(/^problem: notes\/ is a link to a missing folder/);
  mkdirSync(drive);
  expect(await found(checkVault)).toMatch(/^problem: notes\/ leads out of the vault/);
});
