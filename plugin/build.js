import { spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { join } from "node:path";
import { installed, isInstalled, launcher, readJson, root, workFolder } from "./places.js";

const STEP_LIMIT_MS = 10 * 60_000;
const SOURCES = ["package.json", "package-lock.json", ".npmrc", "tsconfig.json", "LICENSE", "scripts", "src"];

export const logFile = join(workFolder, "set-up.log");

const isAtLeast = (version, least) => version.localeCompare(least, "en", { numeric: true }) >= 0;

function run(what, program, args, cwd) {
  const options = { cwd, encoding: "utf8", timeout: STEP_LIMIT_MS, stdio: ["ignore", "pipe", "pipe"] };
  const { status, error, stdout, stderr } = spawnSync(program, args, options);
  if (status === 0) return;
  if (error?.code === "ENOENT") throw new Error(`${program} is not on the PATH`);
  // A registry's address can hold a password.
  const output = `${stdout ?? ""}${stderr ?? ""}`.replace(/\/\/[^/\s]*@/g, "//");
  fs.writeFileSync(logFile, output, { mode: 0o600 });
  throw new Error(`${what} ${error?.code === "ETIMEDOUT" ? "took too long" : "failed"} (see ${logFile})`);
}

/** Claude Code runs `npm ci` as it installs a plugin, but goes on if that fails. npm writes the last of these last. */
const hasPackages = () =>
  ["esbuild", "typescript", ".package-lock.json"].every((name) => fs.existsSync(join(root, "node_modules", name)));

/** The plugin's folder is Claude Code's, or someone's checkout, so the build works on a copy. */
function buildIn(folder, { files }) {
  for (const part of [...SOURCES, ...files.filter((name) => name !== "dist")])
    fs.cpSync(join(root, part), join(folder, part), { recursive: true });
  const flags = ["--ignore-scripts", "--include=dev", "--no-audit", "--no-fund", "--loglevel=error"];
  if (hasPackages()) fs.symlinkSync(join(root, "node_modules"), join(folder, "node_modules"));
  else run("fetching its packages with npm", "npm", ["ci", ...flags], folder);
  run("the build", process.execPath, ["scripts/build.js"], folder);
}

/** Another login or install.sh may have installed this version already, or a later one, which must stay. */
function isRecentEnough({ version }) {
  const knowsPlugin = fs.existsSync(join(installed, "dist", "hook-late-start.cjs"));
  return isInstalled() && knowsPlugin && isAtLeast(readJson(join(installed, "package.json"))?.version ?? "", version);
}

/** The error's message is the cause, for the person to read. */
export function buildAndInstall() {
  const manifest = readJson(join(root, "package.json"));
  if (isRecentEnough(manifest)) return run("installing", launcher, ["install", "--plugin"], workFolder);
  if (!isAtLeast(process.versions.node, "20.19"))
    throw new Error(`it needs Node 20.19 or newer, and found ${process.version}`);
  const folder = join(workFolder, "build");
  const clear = () => fs.rmSync(folder, { recursive: true, force: true });
  clear();
  try {
    buildIn(folder, manifest);
    run("installing", process.execPath, [join(folder, "dist", "memento.cjs"), "install", "--plugin"], workFolder);
  } finally {
    clear();
  }
}
