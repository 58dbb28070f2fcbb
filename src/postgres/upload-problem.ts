import { join } from "node:path";
import type { Context } from "../config/context.js";
import { URL_VARIABLE } from "../config/database-url.js";
import type { Folders } from "../config/folders.js";
import { describeError } from "../core/errors.js";
import { readRecord, removeFile, writeRecord } from "../core/files.js";
import { missingUrl } from "./errors.js";
import { hasServerWork, postgresFolder } from "./machine.js";
import { isServerUnused, NOTHING_SHARED } from "./settings.js";

const PROBLEM_FORMAT = 1;

const problemFile = (folders: Folders): string => join(postgresFolder(folders), "problem.json");

export const keepUploadProblem = (folders: Folders, problem: string): void =>
  writeRecord(problemFile(folders), PROBLEM_FORMAT, { problem });

export const clearUploadProblem = (folders: Folders): void => removeFile(problemFile(folders));

/** The result says why the server may not hold what the user expects. No server is asked. */
export function uploadProblem(context: Context): string | undefined {
  if (!hasServerWork(context)) return undefined;
  if (!context.env[URL_VARIABLE]?.trim()) return describeError(missingUrl());
  const failure = readRecord<{ problem: string }>(problemFile(context.folders), PROBLEM_FORMAT)?.problem;
  if (failure) return `The last upload failed: ${failure}`;
  return isServerUnused(context) ? NOTHING_SHARED : undefined;
}
