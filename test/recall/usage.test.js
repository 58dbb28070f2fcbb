import { appendFileSync, readdirSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { findFolders } from "../../src/config/folders.js";
import { forgetOldSessions } from "../../src/recall/session-memory.js";
import { CART, CART_PROMPT, daysAgo, RecallSandbox } from "../support/recall.js";

test("status counts 30 days of recall, however often the log has rotated", async () => {
  const box = new RecallSandbox();
  box.note("cart", { ...CART, "recall-feedback": [`${daysAgo(40).slice(0, 10)} wrong by user`] });
  await box.index();
  const logs = join(box.state, "logs");
  const old = { at: daysAgo(31), hook: "prompt", action: "inject", chars: 7, notes: [], about: "x".repeat(2_200_000) };
  let chars = 0;
  for (const session_id of ["a", "b", "c"]) {
    chars += (await box.onPrompt(CART_PROMPT, { session_id })).length;
    appendFileSync(join(logs, "recall.jsonl"), `${JSON.stringify(old)}\n`);
  }
  await box.onPrompt("write a haiku about the sea");
  await box.json(["feedback", "cart", "helpful"], { env: { CLAUDECODE: "1" } });

  expect((await box.json(["status"])).recall).toMatchObject({
    spoke: 3,
    chars,
    prompts: { calls: 4, spoke: 3, chars },
    most_given: [{ path: "notes/cart.md", title: CART.title, times: 3 }],
    feedback: { helpful: 1, noise: 0, wrong: 0, by_agent: 1 },
  });
  expect((await box.run(["status"])).stdout).toMatch(/spoke at 3 of 4 prompts.*1 helpful.*3× {2}Sum cart totals/s);

  const files = () => readdirSync(logs).filter((name) => name.startsWith("recall.jsonl.1."));
  const [oldest, newer] = files();
  utimesSync(join(logs, oldest), new Date(daysAgo(31)), new Date(daysAgo(31)));
  forgetOldSessions(findFolders(box.env));
  expect(files()).toEqual([newer]);
});
