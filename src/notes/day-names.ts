import { existsSync } from "node:fs";
import { join } from "node:path";
import type { Context } from "../config/context.js";
import { MementoError } from "../core/errors.js";
import { localDay } from "../core/time.js";
import { dailyLogPath } from "../vault/session-lines.js";
import { startOf } from "./selection.js";

const isNotFound = (error: unknown): boolean => error instanceof MementoError && error.code === "not-found";

/**
 * `today` and `yesterday` name that day's log, unless a note is called so. The note wins because `write` would replace
 * it, and `cat NAME | write NAME` must mean one file.
 */
export async function withDayNames<Found>(
  { vault }: Context,
  name: string,
  find: (name: string) => Promise<Found>,
): Promise<Found> {
  try {
    return await find(name);
  } catch (error) {
    if (!isNotFound(error) || !/^(?:today|yesterday)$/i.test(name)) throw error;
  }
  const day = localDay(startOf(name, Date.now()));
  // Any other folder of notes may have a daily note of its own.
  return find(existsSync(join(vault, dailyLogPath(day))) ? dailyLogPath(day) : day).catch((error) => {
    if (!isNotFound(error)) throw error;
    throw new MementoError("not-found", `Nothing is logged for ${day}`, "`memento timeline` shows the last days.");
  });
}
