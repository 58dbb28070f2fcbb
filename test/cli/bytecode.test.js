import { join } from "node:path";
import { expect, test } from "vitest";
import { WORKER_NODE_FLAGS } from "../../src/queue/worker-process.js";
import { MEMENTO, REPOSITORY, Sandbox } from "../support/sandbox.js";

/** This runs before the program, and ends it with V8's verdict on the first bytecode that it loads. */
function reportBytecode() {
  const vm = require("node:vm");
  vm.Script.prototype.runInThisContext = function () {
    console.log(`rejected: ${this.cachedDataRejected}`);
    process.exit();
  };
}

// V8 silently compiles afresh when the bytecode was saved under other flags.
test.each([
  ["a hook", [MEMENTO, "hook", "prompt"]],
  ["a quick command", [MEMENTO, "ls"]],
  ["any other command", [MEMENTO, "status"]],
  ["the worker", [...WORKER_NODE_FLAGS, join(REPOSITORY, "dist/worker.mjs")]],
])("%s starts from the bytecode that the build saved", async (_what, args) => {
  const box = new Sandbox();
  const spy = box.write(join(box.root, "spy.cjs"), `(${reportBytecode})();\n`);
  expect((await box.exec(process.execPath, ["-r", spy, ...args])).stdout).toBe("rejected: false\n");
});
