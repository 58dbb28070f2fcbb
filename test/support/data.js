import { existsSync } from "node:fs";
import { join } from "node:path";

const root = process.env.MEMENTO_TEST_DATA;

/** Corpus tests run only when MEMENTO_TEST_DATA names the folder of public data. */
export const hasData = Boolean(root);

export function dataPath(...parts) {
  const path = join(root, ...parts);
  if (!existsSync(path)) throw new Error(`MEMENTO_TEST_DATA has no ${parts.join("/")}`);
  return path;
}
