import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { findTool, REPOSITORY } from "./sandbox.js";

const CACHE = join(REPOSITORY, ".cache/conda");

/** Installs programs from conda-forge into the checkout's cache, once, and gives the folder that holds them. */
export const installPrograms = (...specs) => installProgramsIn(CACHE, specs);

export function installProgramsIn(cache, specs) {
  const name = specs.join("+").replace(/[^\w.+]/g, "-");
  const prefix = join(cache, name);
  const done = join(prefix, ".installed");
  if (!existsSync(done)) {
    if (!findTool("micromamba"))
      throw new Error(`The full tests need micromamba on the PATH, to install ${specs.join(" and ")}.`);
    // An environment cannot be moved into place once it is made, so a half-made one is begun again.
    rmSync(prefix, { recursive: true, force: true });
    mkdirSync(cache, { recursive: true });
    const where = ["--prefix", prefix, "--root-prefix", join(cache, `${name}.downloads`)];
    execFileSync(
      "micromamba",
      ["create", "--yes", "--quiet", ...where, "--override-channels", "-c", "conda-forge", ...specs],
      {
        stdio: "pipe",
        // It would list the environment in the user's own `~/.conda`.
        env: { ...process.env, HOME: cache },
      },
    );
    writeFileSync(done, "");
  }
  return join(prefix, "bin");
}
