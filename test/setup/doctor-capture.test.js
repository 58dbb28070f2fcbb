import { utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findFolders } from "../../src/config/folders.js";
import { describeError } from "../../src/core/errors.js";
import { logActivity } from "../../src/queue/activity-log.js";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartSession } from "../support/transcript.js";

// @module-tag slow

test("doctor does not say that all is well while no capture can succeed", async () => {
  const box = new Sandbox();
  scriptClaude(box, { notes: [] });
  await box.install();
  const verdict = async () =>
    (await box.run(["doctor"])).stdout.match(/^(?:✗ .*|All is well\.|Nothing is broken.*)$/gm);
  expect(await verdict()).toEqual(["All is well."]);

  await box.json(["pause"]);
  expect(await verdict()).toEqual(["Nothing is broken, but capture is paused."]);
  await box.json(["resume"]);
  await box.idle();

  scriptClaude(box, { stdout: JSON.stringify({ is_error: true, api_error_status: 401, result: "Expired" }), code: 1 });
  await box.endSession(cartSession({ time: Date.now() + 1000 }));
  box.configure({ daily_cost_limit_usd: 0 });
  box.write(join(box.bin, "claude"), `#!${process.execPath}\nconsole.error("Cannot find module"); process.exit(7);`);
  const job = { trigger: "sweep", transcript: "a", vault: box.vault, id: "1", attempts: 0, format: 1 };
  const stranded = box.write(join(box.state, "queue/1.json"), JSON.stringify(job));
  utimesSync(stranded, 1, 1);

  expect(await verdict()).toEqual([
    expect.stringMatching(/queue .*1 job deferred: claude failed \(401\)/),
    expect.stringMatching(/queue .*no worker has taken up 1 job/),
    expect.stringMatching(/backend .*Cannot find module/),
    expect.stringMatching(/backend .*daily_cost_limit_usd is 0/),
  ]);
});

test("doctor names a hook's crash, and does not send the person to doctor", async () => {
  const box = new Sandbox();
  await box.install();
  logActivity(findFolders(box.env), "hook failed", { problem: describeError(new TypeError("x is not a function")) });
  expect((await box.run(["doctor"])).stdout).toMatch(/hook failed at \S+: x is not a function\.\n/);
});
