import { join } from "node:path";
import type { Context } from "../config/context.js";
import { readRecord, removeFile, writeRecord } from "../core/files.js";
import { vaultStateFolder } from "./identity.js";

/*
 * A log or an index that was missing or empty when we added a line has lost what git has of it, though it is not empty
 * any more. Such files are listed here until the user has restored them or confirmed the loss.
 */

const RESTARTED_FORMAT = 1;

const listPath = (context: Context): string => join(vaultStateFolder(context), "restarted.json");

export const listRestarted = (context: Context): string[] =>
  readRecord<{ paths: string[] }>(listPath(context), RESTARTED_FORMAT)?.paths ?? [];

/** The caller holds the commit lock. */
export function keepRestarted(context: Context, paths: string[]): void {
  if (paths.length > 0) writeRecord(listPath(context), RESTARTED_FORMAT, { paths });
  else removeFile(listPath(context));
}
