import { join } from "node:path";
import { expect, test } from "vitest";
import { CHANGES } from "../../bench/support/code-history.js";
import { CLAIM_CHANGES } from "../../bench/support/code-history-claims.js";
import { replay } from "../../bench/support/replay-history.js";
import { Sandbox } from "../support/sandbox.js";

test("flags 90% of a history's breaking changes, and at most 5% of its harmless ones", () => {
  const { home, env } = new Sandbox();
  const results = replay(CHANGES, { root: join(home, "shop"), env });
  const flagged = (breaks) => {
    const all = results.filter((result) => result.breaks === breaks);
    return all.filter(({ reasons }) => reasons.length > 0).length / all.length;
  };
  expect(flagged(true)).toBeGreaterThanOrEqual(0.9);
  expect(flagged(false)).toBeLessThanOrEqual(0.05);
});

test("doubts a note for what its claim depends on, and not for all that it names", () => {
  const { home, env } = new Sandbox();
  const results = replay(CLAIM_CHANGES, { root: join(home, "shop"), env });
  expect(results.filter(({ breaks, reasons }) => breaks !== reasons.length > 0)).toEqual([]);
});
