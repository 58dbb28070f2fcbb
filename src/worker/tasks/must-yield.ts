import { existsSync } from "node:fs";
import type { Context } from "../../config/context.js";
import { whyOff } from "../../config/off-switches.js";
import { loadSettings } from "../../config/settings-cache.js";
import { sweepRequest } from "../../queue/worker-process.js";
import { hasDueJobs } from "../job-order.js";

/**
 * A task asks this before each model call, since sessions come first. Settings that were edited meanwhile may keep
 * text back, so the next worker goes on.
 */
export const mustYield = async (context: Context): Promise<boolean> =>
  whyOff(context) !== undefined ||
  hasDueJobs(context) ||
  existsSync(sweepRequest(context.folders)) ||
  JSON.stringify(await loadSettings(context.folders)) !== JSON.stringify(context.settings);
