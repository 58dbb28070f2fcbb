import { execFileSync } from "node:child_process";
import { onTestFinished } from "vitest";
import { findTool, MEMENTO } from "./sandbox.js";

/** Takes the write permission from `path` and all below it. The function that it gives, and the test's end, give it back. */
export function makeReadOnly(path) {
  execFileSync("chmod", ["-R", "a-w", path]);
  const undo = () => execFileSync("chmod", ["-R", "u+w", path]);
  onTestFinished(() => void undo());
  return undo;
}

/** Runs the built command so that permissions bind it, which they do not for root unless it gives up its capabilities. */
export function runUnprivileged(box, args, options) {
  if (process.getuid() !== 0) return box.run(args, options);
  const withoutCapabilities = ["--inh-caps=-all", "--bounding-set=-all"];
  return box.exec(findTool("setpriv"), [...withoutCapabilities, process.execPath, MEMENTO, ...args], options);
}
