import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { filesHolding } from "../support/forgetting.js";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartDraft, cartSession, Transcript } from "../support/transcript.js";

const WORD = "zqxwombat";
const QUOTE = `The ${WORD} gateway drops every third webhook unless it is signed.`;
const STRIDE = 2;

test("a forget that is killed at any change to the disk is finished by the same command", async () => {
  const sandbox = new Sandbox();
  scriptClaude(sandbox, { notes: [cartDraft(), { title: `Sign for ${WORD}`, body: QUOTE, evidence: [QUOTE] }] });
  await sandbox.capture(cartSession());
  await sandbox.capture(new Transcript({ cwd: `/srv/${WORD}` }).user("Why?").edit("a", "b", "c").assistant(QUOTE));
  await sandbox.json(["search", "--sessions", WORD]);
  const start = join(sandbox.root, "start");
  cpSync(sandbox.home, start, { recursive: true, preserveTimestamps: true });

  const args = ["forget", "--project", WORD, "--yes"];
  const faults = { FAULT_IN: "memento", FAULT_KIND: "kill", FAULT_LOG: join(sandbox.root, "faults") };
  const NODE_OPTIONS = `--require "${join(import.meta.dirname, "../support/faults.cjs")}"`;
  let kills = 0;
  for (let step = 1 + (Number(process.env.MEMENTO_TEST_SEED ?? 0) % STRIDE); ; step += STRIDE, kills++) {
    rmSync(sandbox.home, { recursive: true });
    cpSync(start, sandbox.home, { recursive: true, preserveTimestamps: true });
    const { signal } = await sandbox.run(args, { env: { ...faults, NODE_OPTIONS, FAULT_STEP: String(step) } });
    if (signal) await sandbox.run(args);
    expect(filesHolding(sandbox, WORD), `killed at step ${step}`).toEqual([]);
    expect(sandbox.git(["status", "--porcelain"]), `killed at step ${step}`).toBe("");
    expect(existsSync(sandbox.resolve("notes/sum-cart-totals-in-integer-cents.md"))).toBe(true);
    if (!signal) break;
  }
  expect(kills).toBeGreaterThan(5);
}, 600_000);
