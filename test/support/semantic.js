import { execFileSync } from "node:child_process";
import { existsSync, mkdirSync, readdirSync, renameSync, rmSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join } from "node:path";

const REPOSITORY = join(import.meta.dirname, "../..");
const SHARED_HOME = join(REPOSITORY, ".cache/semantic/home");
const RUNTIME = ".local/share/memento/runtime";
const MODELS = ".cache/memento/models";

/** What npm and a download need of the real environment, and nothing that leads to the user's own files. */
export const networkEnv = () => ({
  ...Object.fromEntries(
    Object.entries(process.env).filter(([name]) =>
      /^(?:PATH|HF_ENDPOINT|NODE_EXTRA_CA_CERTS|npm_config_.*|\w+_proxy)$/i.test(name),
    ),
  ),
  npm_config_userconfig: process.env.npm_config_userconfig ?? join(homedir(), ".npmrc"),
  npm_config_cache: process.env.npm_config_cache ?? join(homedir(), ".npm"),
});

/** The real runtime and models, fetched once by the built command itself. It throws if they cannot be had. */
export function downloads() {
  if (!existsSync(SHARED_HOME)) {
    const home = `${SHARED_HOME}.${process.pid}`;
    mkdirSync(home, { recursive: true });
    const args = [join(REPOSITORY, "dist/memento.cjs"), "semantic", "on", "--json"];
    const printed = execFileSync(process.execPath, args, { env: { ...networkEnv(), HOME: home }, stdio: "pipe" });
    const { reranker, warnings } = JSON.parse(printed);
    // Test files run side by side, and another may have been quicker.
    if (reranker && !existsSync(SHARED_HOME)) renameSync(home, SHARED_HOME);
    else rmSync(home, { recursive: true });
    if (!reranker) throw new Error(warnings.join(" "));
  }
  return { runtime: join(SHARED_HOME, RUNTIME), models: join(SHARED_HOME, MODELS) };
}

/** Links the downloads into `home`, where `semantic on` then finds them. */
export function lendDownloads(home, { withModels = true } = {}) {
  const { runtime, models } = downloads();
  for (const folder of [join(home, RUNTIME, ".."), join(home, MODELS)]) mkdirSync(folder, { recursive: true });
  symlinkSync(runtime, join(home, RUNTIME));
  for (const name of withModels ? readdirSync(models) : []) symlinkSync(join(models, name), join(home, MODELS, name));
}

export async function turnSemanticOn(sandbox) {
  lendDownloads(sandbox.home);
  const result = await sandbox.json(["semantic", "on"]);
  // So that a later `configure` keeps it on.
  sandbox.settings = { ...sandbox.settings, semantic_search: true };
  return result;
}

/** The processes in which the MCP server `pid` keeps its models. */
export function modelProcesses(pid) {
  const listing = execFileSync("ps", ["-A", "-o", "pid=,ppid=,args="], { encoding: "utf8" }).split("\n");
  const processes = listing
    .filter((line) => line.includes("warm-models"))
    .map((line) => line.trim().split(/\s+/, 2).map(Number));
  return processes.filter(([, parent]) => parent === pid).map(([child]) => child);
}
