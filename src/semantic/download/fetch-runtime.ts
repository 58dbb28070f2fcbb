import { mkdirSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { execa } from "execa";
import type { Context } from "../../config/context.js";
import { withoutDatabaseUrl } from "../../config/database-url.js";
import { MementoError } from "../../core/errors.js";
import { listFolder, parseJsonObject, readText } from "../../core/files.js";
import { findOnPath } from "../../llm/backend.js";
import { RUNTIME_PACKAGES } from "../locations.js";

/** The runtime's install script would only add CUDA files, from outside npm. */
const NPM_FLAGS = ["--ignore-scripts", "--no-audit", "--no-fund", "--fetch-retries=0", "--loglevel=error"];

export function isRuntimeCurrent(folder: string): boolean {
  return Object.entries(RUNTIME_PACKAGES).every(
    ([name, version]) =>
      parseJsonObject(readText(join(folder, "node_modules", name, "package.json")) ?? "")?.version === version,
  );
}

/** The package has binaries for every system, and they are most of its size. */
function keepOwnBinaries(folder: string): void {
  const keepOnly = (parent: string, wanted: string): boolean => {
    const names = listFolder(parent);
    for (const name of names) if (name !== wanted) rmSync(join(parent, name), { recursive: true });
    return names.includes(wanted);
  };
  const binaries = join(folder, "node_modules", "onnxruntime-node", "bin");
  const kept = listFolder(binaries).filter(
    (api) =>
      keepOnly(join(binaries, api), process.platform) && keepOnly(join(binaries, api, process.platform), process.arch),
  );
  if (kept.length > 0) return;
  throw new MementoError(
    "download",
    `The ONNX runtime has no build for ${process.platform} on ${process.arch}`,
    "Search by words works without it.",
  );
}

export async function fetchRuntime({ env }: Context, folder: string): Promise<void> {
  const npm = findOnPath(env, "npm");
  if (!npm) throw new MementoError("download", "npm is not on the PATH", "Install it, then run this again.");
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "package.json"), JSON.stringify({ private: true, dependencies: RUNTIME_PACKAGES }));
  const options = {
    cwd: folder,
    env: withoutDatabaseUrl(env),
    extendEnv: false,
    reject: false,
    stdin: "ignore",
  } as const;
  const { failed, stderr } = await execa(npm, ["install", "--prefix", folder, "--global=false", ...NPM_FLAGS], options);
  if (failed) {
    const reason = /\bcode (\w+)/.exec(stderr)?.[1] ?? stderr.split("\n")[0];
    throw new MementoError(
      "download",
      `npm could not install the ONNX runtime (${reason})`,
      "Check the network and npm's registry, then run this again.",
    );
  }
  keepOwnBinaries(folder);
}
