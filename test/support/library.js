import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { onTestFinished, vi } from "vitest";
import { REPOSITORY } from "./sandbox.js";

const OWN_VARIABLE = /^(?:XDG_|MEMENTO_|CLAUDE|ANTHROPIC_|GIT_)/;

/** The built library, which for the rest of the test sees the sandbox's HOME and none of this machine's settings. */
export function libraryIn(sandbox) {
  for (const name of Object.keys(process.env)) if (OWN_VARIABLE.test(name)) vi.stubEnv(name, undefined);
  vi.stubEnv("HOME", sandbox.home);
  onTestFinished(() => vi.unstubAllEnvs());
  return import(pathToFileURL(join(REPOSITORY, "dist/index.mjs")).href);
}
