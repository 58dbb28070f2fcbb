import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, test } from "vitest";
import { Sandbox } from "../support/sandbox.js";
import { scriptClaude } from "../support/scripted-claude.js";
import { cartSession } from "../support/transcript.js";

// @module-tag slow

test.each([
  ["calls", { daily_call_limit: 2 }, 0.01],
  ["dollars", {}, 2.6],
])("past the daily cap on %s, jobs wait for tomorrow", async (_what, settings, usd) => {
  const box = new Sandbox({ llm_max_attempts: 1, ...settings });
  const calls = scriptClaude(box, { notes: [], usd });
  for (let count = 0; count < 3; count++) await box.endSession(cartSession());
  await box.json(["work", "--retry"]);

  expect([box.lines().length, calls().length]).toEqual([3, 2]);
  expect(await box.json(["status"])).toMatchObject({
    spend: { calls: 2, usd: 2 * usd },
    queue: { pending: 1, failed: 0 },
    failures: [{ next_try: expect.stringMatching(/T00:00:00$/) }],
  });

  const tomorrow = box.write(
    join(box.root, "tomorrow.mjs"),
    "const { now } = Date; Date.now = () => now() + 86_400_000;",
  );
  await box.json(["work"], { env: { NODE_OPTIONS: `--import ${pathToFileURL(tomorrow)}` } });
  expect(calls()).toHaveLength(3);
});

test.each([
  ["is withheld when claude has a login", {}, true, undefined, /^claude's own login/],
  ["is used when claude has none", {}, false, "inherited", /inherited ANTHROPIC_API_KEY/],
  [
    "is used when the settings say so",
    { use_inherited_api_key: true },
    true,
    "inherited",
    /inherited ANTHROPIC_API_KEY/,
  ],
])("an inherited key %s", async (_what, settings, loggedIn, key, payer) => {
  const box = new Sandbox(settings);
  box.env.ANTHROPIC_API_KEY = "inherited";
  const calls = scriptClaude(box, { notes: [] }, { loggedIn });
  await box.endSession(cartSession());
  expect([calls()[0].env.ANTHROPIC_API_KEY, (await box.json(["status"])).payer]).toEqual([
    key,
    expect.stringMatching(payer),
  ]);
});

test("raising the cap releases the jobs that wait for it", { tags: "quick" }, async () => {
  const box = new Sandbox({ daily_call_limit: 0 });
  scriptClaude(box, { notes: [] });
  await box.endSession(cartSession());
  box.configure({ daily_call_limit: 1 });
  expect((await box.json(["work"])).finished).toBe(1);
});

test("the model runs away from the project, and its .env is not read", async () => {
  const box = new Sandbox();
  const calls = scriptClaude(box, { notes: [] }, { loggedIn: false });
  const cwd = box.repository("shop-api");
  box.write(join(cwd, ".env"), "ANTHROPIC_API_KEY=the-projects");

  await box.endSession(cartSession({ cwd }), { cwd, env: { CLAUDE_PROJECT_DIR: cwd } });

  expect(calls()).toHaveLength(1);
  expect(JSON.stringify([calls()[0].env, calls()[0].cwd])).not.toMatch(/the-projects|shop-api/);
});
