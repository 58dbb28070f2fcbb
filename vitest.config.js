import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

// Most tests start real processes, so the limits only catch a hang.
const patient = { testTimeout: 120_000, hookTimeout: 120_000, setupFiles: ["test/support/seed.js"] };

export default defineConfig({
  test: {
    // Tests mostly wait for the processes that they start, so even two cores can take a few at a time.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    globalSetup: ["test/support/build.js"],
    projects: [
      { test: { ...patient, name: "quick", include: ["test/**/*.test.js"], exclude: ["test/full/**"] } },
      {
        test: {
          ...patient,
          name: "full",
          include: ["test/full/**/*.test.js"],
          testTimeout: 900_000,
          hookTimeout: 900_000,
        },
      },
    ],
  },
});
