import { existsSync } from "node:fs";
import { dirname, join } from "node:path";

declare const MEMENTO_VERSION: string | undefined;

/** The build fills this in. */
export const VERSION: string = typeof MEMENTO_VERSION === "string" ? MEMENTO_VERSION : "source";

/**
 * The path lies in the running copy of Memento, whether that is a checkout, an npm package or the installed program.
 */
export function packagePath(...parts: string[]): string {
  let folder = dirname(import.meta.filename);
  while (!existsSync(join(folder, "package.json")) && folder !== dirname(folder)) folder = dirname(folder);
  return join(folder, ...parts);
}
