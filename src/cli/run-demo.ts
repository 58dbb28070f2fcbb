import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { Environment } from "../config/folders.js";
import { MementoError } from "../core/errors.js";
import { readDemoVault, sampleSession, scratchContext } from "../setup/demo.js";
import { captureNow } from "../worker/capture-now.js";

/** The sample session is captured into a scratch vault, which is removed again unless `keep` is set. */
export async function runDemo(env: Environment, keep = false) {
  const folder = mkdtempSync(join(tmpdir(), "memento-demo-"));
  try {
    const scratch = scratchContext(folder, env);
    const { problem, notes, reasons } = await captureNow(scratch, sampleSession(), { onWait: () => {} });
    if (problem) throw new MementoError("bad-input", `The demo failed: ${problem}`, "Run `memento doctor`.");
    return { vault: scratch.vault, reasons, ...(await readDemoVault(scratch, notes)) };
  } finally {
    if (!keep) rmSync(folder, { recursive: true, force: true });
  }
}
