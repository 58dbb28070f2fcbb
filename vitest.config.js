import { availableParallelism } from "node:os";
import { defineConfig } from "vitest/config";

const shared = {
  setupFiles: ["test/support/seed.js"],
  // Each test has a sandbox of its own, so the files can share a process, and load each module once.
  isolate: false,
  tags: [
    { name: "slow", description: "`npm test` leaves this file to `npm run test:full`." },
    { name: "quick", description: "`npm test` runs this test although its file is slow." },
  ],
};

// Most tests start real processes, so the limits only catch a hang.
const limit = (ms) => ({ testTimeout: ms, hookTimeout: ms });

export default defineConfig({
  test: {
    // Tests mostly wait for the processes that they start, so even two cores can take a few at a time.
    maxWorkers: Math.max(3, availableParallelism() - 1),
    globalSetup: ["test/support/build.js"],
    projects: [
      {
        test: {
          ...shared,
          ...limit(120_000),
          name: "features",
          include: ["test/**/*.test.js"],
          exclude: ["test/full/**"],
        },
      },
      { test: { ...shared, ...limit(900_000), name: "full", include: ["test/full/**/*.test.js"], isolate: true } },
    ],
  },
});
