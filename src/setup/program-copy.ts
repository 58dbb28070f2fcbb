import { createHash } from "node:crypto";
import {
  cpSync,
  existsSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  readlinkSync,
  renameSync,
  rmSync,
  symlinkSync,
} from "node:fs";
import { createRequire } from "node:module";
import { basename, dirname, join, relative } from "node:path";
import type { Folders } from "../config/folders.js";
import { launcherPath } from "../config/install-record.js";
import { listFolder, readText, removeFile, replaceFile, unlessMissing } from "../core/files.js";
import { packagePath, VERSION } from "../core/package.js";
import { runtimeFolder } from "../semantic/locations.js";
import { launcherScript } from "./launcher.js";

const SQLITE = "@photostructure/sqlite";

const versionsFolder = (folders: Folders): string => join(folders.data, "versions");
const currentLink = (folders: Folders): string => join(folders.data, "current");
export const installedProgram = (folders: Folders): string => join(currentLink(folders), "dist", "memento.cjs");

export function filesBelow(folder: string): string[] {
  return (unlessMissing(() => readdirSync(folder, { recursive: true, withFileTypes: true })) ?? [])
    .filter((entry) => entry.isFile())
    .map((entry) => relative(folder, join(entry.parentPath, entry.name)))
    .sort();
}

function ownParts(): string[] {
  const { files } = JSON.parse(readFileSync(packagePath("package.json"), "utf8")) as { files: string[] };
  return files.filter((part) => existsSync(packagePath(part)));
}

function buildName(): string {
  const hash = createHash("sha256");
  for (const part of ownParts()) {
    for (const file of filesBelow(packagePath(part))) hash.update(file).update(readFileSync(packagePath(part, file)));
  }
  return `${VERSION}-${hash.digest("hex").slice(0, 12)}`;
}

/** Everything else is bundled. Node 20 has no SQLite of its own, and this one's binaries work on any version. */
function copySqlite(target: string): void {
  const manifest = createRequire(import.meta.filename).resolve(`${SQLITE}/package.json`);
  const binaries = `prebuilds/${process.platform}-`;
  const isNeeded = (path: string): boolean =>
    /^(?:$|dist|package\.json$|LICENSE$|prebuilds$)/.test(path) || path.startsWith(binaries);
  const source = dirname(manifest);
  cpSync(source, join(target, "node_modules", SQLITE), {
    recursive: true,
    dereference: true,
    filter: (path) => isNeeded(relative(source, path)),
  });
  const loader = dirname(createRequire(manifest).resolve("node-gyp-build/package.json"));
  cpSync(loader, join(target, "node_modules", "node-gyp-build"), { recursive: true, dereference: true });
}

const currentBuild = (folders: Folders): string | undefined =>
  unlessMissing(() => basename(readlinkSync(currentLink(folders))));
const launcherFor = (folders: Folders): string => launcherScript(installedProgram(folders), process.execPath);

export function isProgramCurrent(folders: Folders): boolean {
  return (
    currentBuild(folders) === buildName() &&
    existsSync(installedProgram(folders)) &&
    readText(launcherPath(folders)) === launcherFor(folders)
  );
}

/** Each build gets a folder, and one link switches between them: hooks never meet half an upgrade, and a running worker keeps its files. */
export function copyProgram(folders: Folders): void {
  const [name, previous] = [buildName(), currentBuild(folders)];
  const target = join(versionsFolder(folders), name);
  if (!existsSync(join(target, "dist", "memento.cjs"))) {
    const staging = `${target}.partial`;
    for (const folder of [staging, target]) rmSync(folder, { recursive: true, force: true });
    for (const part of ["package.json", "LICENSE", ...ownParts()])
      cpSync(packagePath(part), join(staging, part), { recursive: true });
    copySqlite(staging);
    renameSync(staging, target);
  }
  const link = `${currentLink(folders)}.new`;
  removeFile(link);
  symlinkSync(relative(folders.data, target), link);
  renameSync(link, currentLink(folders));
  mkdirSync(dirname(launcherPath(folders)), { recursive: true });
  replaceFile(launcherPath(folders), launcherFor(folders), { mode: 0o755 });
  for (const old of listFolder(versionsFolder(folders)).filter((entry) => entry !== name && entry !== previous)) {
    rmSync(join(versionsFolder(folders), old), { recursive: true, force: true });
  }
}

/** The parts are removed by name, since the user may keep other things here, even the vault. */
export function removeProgram(folders: Folders): void {
  for (const path of [
    versionsFolder(folders),
    currentLink(folders),
    dirname(launcherPath(folders)),
    runtimeFolder(folders),
  ])
    rmSync(path, { recursive: true, force: true });
}
