import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, renameSync, rmSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "./sandbox.js";

/** Installs a pinned npm package into the checkout's cache, once, and gives its folder. It throws if npm cannot. */
export function installPart(name, version, flags = []) {
  const folder = join(REPOSITORY, ".cache/parts", `${name.replace("/", "-")}@${version}`);
  if (!existsSync(folder)) {
    const staging = `${folder}.${process.pid}`;
    mkdirSync(staging, { recursive: true });
    execFileSync(
      "npm",
      ["install", "--prefix", staging, "--ignore-scripts", "--no-audit", "--no-fund", ...flags, `${name}@${version}`],
      { stdio: "pipe" },
    );
    // Test files run side by side, and another may have been quicker.
    if (existsSync(folder)) rmSync(staging, { recursive: true });
    else renameSync(staging, folder);
  }
  return join(folder, "node_modules", name);
}
