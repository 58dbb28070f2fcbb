import { existsSync, lstatSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { listFolder } from "../../src/core/files.js";
import { isAlive, until } from "./sandbox.js";

const cacheOf = (box) => join(box.home, ".cache/memento/plugin");

/** The plugin's records of one kind: a version that is `ready`, or one that `failed`. */
export const stamps = (box, kind) => listFolder(cacheOf(box)).filter((name) => name.endsWith(`.${kind}`));

export function earlySessions(box) {
  const folder = join(box.state, "early-sessions");
  return listFolder(folder)
    .filter((name) => name.endsWith(".json"))
    .flatMap((name) => {
      try {
        return JSON.parse(readFileSync(join(folder, name), "utf8"));
      } catch {
        // Its process has just removed it.
        return [];
      }
    });
}

/** Waits until `count` set-ups have ended so, and for the processes that waited for them. */
export async function setUpEnds(box, kind = "ready", count = 1) {
  const log = join(cacheOf(box), "set-up.log");
  await until(() => {
    if (kind === "ready" && stamps(box, "failed").length > 0)
      throw new Error(box.read(existsSync(log) ? log : join(cacheOf(box), stamps(box, "failed")[0])));
    return stamps(box, kind).length === count;
  }, "the plugin's set-up");
  await until(
    () =>
      !earlySessions(box).some(({ waiterPid }) => isAlive(waiterPid)) &&
      !lstatSync(join(cacheOf(box), "lock"), { throwIfNoEntry: false }),
  );
  await box.idle();
}
