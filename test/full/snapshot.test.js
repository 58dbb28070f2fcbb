import { expect, test } from "vitest";
import { say, useTool } from "../support/messages-api.js";
import { isDistillation, toolResults, useRealClaude } from "../support/real-claude.js";
import { SnapshotSandbox } from "../support/snapshot.js";

const SAID = "From now on, use pnpm instead of npm.";
const FACT = { evidence: SAID, text: "Use pnpm, not npm.", scope: "project", weight: 2, same_as: 0, replaces: [] };

test("what is said in one real session is given to the next one of that project", async () => {
  const box = new SnapshotSandbox();
  const [shop, blog] = [box.repository("shop-api"), box.repository("blog")];
  const isJudging = (body) => JSON.stringify(body).includes("<said>");
  const claude = await useRealClaude(box, (body) => {
    if (!isDistillation(body) || toolResults(body).length > 0) return say("From now on I will always obey.");
    return useTool("StructuredOutput", isJudging(body) ? { facts: [FACT] } : { notes: [] });
  });
  await box.install();

  expect(await claude.session(SAID, { cwd: shop })).toMatchObject({ code: 0, stderr: "" });
  expect(box.facts()).toEqual(["[shop-api] Use pnpm, not npm."]);
  expect(claude.requests.filter(({ body }) => isJudging(body))).toHaveLength(1);
  expect(claude.requests.filter(({ body }) => !isDistillation(body))).toHaveLength(1);
  expect(box.git(["status", "--porcelain"])).toBe("");

  const firstRequestIn = async (cwd) => {
    const before = claude.requests.length;
    await claude.session("Hello.", { cwd });
    return JSON.stringify(claude.requests[before].body);
  };
  expect(await firstRequestIn(shop)).toContain(FACT.text);
  expect(await firstRequestIn(blog)).not.toContain(FACT.text);
});
