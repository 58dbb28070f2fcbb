import { test } from "vitest";
import { runWithFaults } from "../support/fault-run.js";

test("after 200 kills at seeded steps, every session is captured exactly once", () => runWithFaults("kill", 200));
