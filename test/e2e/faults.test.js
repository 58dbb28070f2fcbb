import { test } from "vitest";
import { runWithFaults } from "../support/fault-run.js";

// @module-tag slow

test("after 12 kills at seeded steps, every session is captured exactly once", () => runWithFaults("kill", 12));

test("so it is after the disk has been full at 10 seeded steps", () => runWithFaults("full", 10));
