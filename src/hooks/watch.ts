import { readInstallRecord } from "../config/install-record.js";
import { whyOff } from "../config/off-switches.js";
import { keepWatchList } from "../recall/actions/watch-list.js";
import type { RecallCall } from "../recall/hook-call.js";
import { IndexPool } from "../recall/index-pool.js";
import { recallCall } from "./recall.js";
import { type HookCall, logHookFailure } from "./run-hook.js";

/** A hook leaves the launcher a fresh watch list. A failure here must not cost the hook its answer. */
export function updateWatchList(hook: HookCall, answered: RecallCall | undefined): void {
  const { context, off, projectFolder, agent } = hook;
  // The launcher reads only Claude Code's payloads.
  if (agent) return;
  try {
    const { recall = off ? "off" : "command", pluginFolders } = readInstallRecord(context.folders) ?? {};
    // The plugin's tool hooks are commands on the warm path too.
    if (recall !== "command" && !(recall === "warm" && pluginFolders?.includes(context.folders.claude))) return;
    // A session that only stepped into an excluded folder may leave it again.
    if (off === "excluded" && !whyOff(context, projectFolder)) return;
    const call = answered ?? recallCall({ ...hook, off: undefined }, new IndexPool());
    if (call) keepWatchList(call, off !== undefined);
  } catch (error) {
    logHookFailure("watch list", error);
  }
}
