import { readdirSync } from "node:fs";
import { join } from "node:path";
import { removeFile, unlessMissing } from "../core/files.js";
import { isAbandoned } from "../core/process-identity.js";
import { MINUTE_MS } from "../core/time.js";

/** This matches the name that `replaceFile` gives a file before renaming it. */
const HALF_WRITTEN = /^\..+?\.(\d+(?:-\d*-ns\d*\.\w*)?)\.tmp$/;

/**
 * Killed processes leave half-written files anywhere below `folder`. Nothing reads them, and they may hold anything.
 */
export function removeTemporaryFiles(folder: string): void {
  for (const entry of unlessMissing(() => readdirSync(folder, { withFileTypes: true })) ?? []) {
    const [path, writer] = [join(folder, entry.name), HALF_WRITTEN.exec(entry.name)?.[1]];
    if (entry.isDirectory()) removeTemporaryFiles(path);
    else if (writer && isAbandoned(writer, path, MINUTE_MS)) removeFile(path);
  }
}
