import { expect, test } from "vitest";
import { extractStatements } from "../../src/agents/offline-distiller.js";

const lift = (speaker, text) => extractStatements({ passages: [{ speaker, text, time: 0 }], files: ["src/pool.js"] });

test.each([
  [
    "user",
    "We decided to keep carts in Postgres, because one store is easier to run.",
    "decision",
    "Keep carts in Postgres",
  ],
  [
    "user",
    "Let's go with Vite instead of webpack for the storefront.",
    "decision",
    "Go with Vite instead of webpack for the storefront",
  ],
  ["user", "From now on, run migrations before each deploy.", "decision", "Run migrations before each deploy"],
  [
    "user",
    "Remember this: the staging database resets every Sunday.",
    "discovery",
    "The staging database resets every Sunday",
  ],
  [
    "assistant",
    "The root cause was an idle timeout of zero in the pool.",
    "bugfix",
    "Root cause: an idle timeout of zero in the pool",
  ],
  [
    "assistant",
    "**Root cause found:** the formatter rewrote generated client files",
    "bugfix",
    "Root cause: the formatter rewrote generated client files",
  ],
  [
    "assistant",
    "The root cause was that the test was failing because the mocked clock never advanced.",
    "bugfix",
    "Root cause: the mocked clock never advanced",
  ],
  [
    "assistant",
    "The root cause of the slow checkout is a missing index on orders.",
    "bugfix",
    "Root cause of the slow checkout is a missing index on orders",
  ],
  ["user", "From now on, never commit to main.", "decision", "Never commit to main"],
])("lifts from the %s: %s", (speaker, sentence, type, title) => {
  expect(lift(speaker, `Hello there.\n${sentence}`)).toMatchObject([
    { title, type, body: sentence, evidence: [sentence], certainty: 2 },
  ]);
});

test("takes along the sentence that gives the reason, and the file that it names", () => {
  const text = "We decided to cap the pool in pool.js at twenty. Otherwise the replica runs out of connections.";
  expect(lift("user", `${text} Please get started.`)).toMatchObject([{ body: text, files: ["src/pool.js"] }]);
});

test.each([
  ["user", "Should we go with Redis, or have we decided to keep carts in Postgres?"],
  ["user", "If we decided to keep carts in Redis, restarts lose them."],
  ["user", "We haven't decided to move the carts to Redis."],
  ["user", "Let's go with the second option, because it is simpler to run."],
  ["user", "Let's use a while loop in the cart parser."],
  ["user", "Remember to update the changelog and version file."],
  ["user", "```\n// We decided to keep carts in Postgres for good\n```"],
  ["user", "We decided to use the token [REDACTED] for staging deploys."],
  ["assistant", "We decided to keep carts in Postgres for good."],
  ["assistant", "The root cause is probably an idle timeout in the pool."],
  ["assistant", "I found the root cause:"],
  ["assistant", "Root cause: tracking unit mismatch"],
  ["assistant", "Root cause: the test was failing because the build was broken."],
  ["assistant", "The root cause was that the checkout integration test was failing in CI."],
  ["assistant", "The root cause of the flaky checkout webhook is a flaky webhook in the checkout."],
  ["assistant", "The root cause is that the invoice import fails because the invoice import crashes early."],
  ["assistant", "The root cause was a bug in the implementation logic that caused unexpected behavior."],
  ["assistant", "The root cause is well-understood and the patch lands in the write layer."],
  ["assistant", "The root cause is that the payment sandbox isn't working properly."],
  ["user", "We decided to fix the failing tests first."],
  ["user", "From now on, make sure things work correctly."],
  ["subagent", "The root cause was an idle timeout of zero in the pool."],
])("lets go from the %s: %s", (speaker, text) => {
  expect(lift(speaker, text)).toEqual([]);
});
