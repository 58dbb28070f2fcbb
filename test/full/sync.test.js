import { expect, test } from "vitest";
import { runRandomSteps } from "../support/sync-run.js";

test("three clones converge after 300 random steps, with no line or note lost", async () => {
  const tally = await runRandomSteps(300);
  console.log(tally);
  for (const kind of ["forget", "conflicts", "renamed"]) expect(tally[kind], kind).toBeGreaterThan(0);
});
